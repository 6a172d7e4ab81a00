"""Everyday names for COCO's 80 classes."""

import re


def _table(text: str) -> dict[str, tuple[str, ...]]:
    rows = (line.partition(":") for line in text.strip().splitlines())
    return {name.strip(): tuple(w.strip() for w in words.split(",")) for name, _, words in rows}


# Names that fit any member of the class. The first is the one that people most often answer.
NAMES = _table("""
person: person
bicycle: bicycle, bike
car: car
motorcycle: motorcycle, motorbike, bike
airplane: airplane, plane, aircraft, aeroplane
bus: bus
train: train
truck: truck, lorry
boat: boat
traffic light: traffic light, stoplight, traffic signal
fire hydrant: hydrant, fire hydrant
stop sign: stop sign
parking meter: parking meter, meter
bench: bench
bird: bird
cat: cat, kitty
dog: dog, doggy
horse: horse
sheep: sheep
cow: cow
elephant: elephant
bear: bear
zebra: zebra
giraffe: giraffe
backpack: backpack, rucksack
umbrella: umbrella
handbag: purse, handbag, bag
tie: tie, necktie
suitcase: suitcase, luggage
frisbee: frisbee, disc
skis: skis
snowboard: snowboard
sports ball: ball
kite: kite
baseball bat: bat, baseball bat
baseball glove: glove, baseball glove, mitt
skateboard: skateboard
surfboard: surfboard
tennis racket: racket, tennis racket, racquet
bottle: bottle
wine glass: glass, wine glass
cup: cup, mug
fork: fork
knife: knife
spoon: spoon, teaspoon
bowl: bowl
banana: banana
apple: apple
sandwich: sandwich
orange: orange
broccoli: broccoli
carrot: carrot
hot dog: hot dog, hotdog
pizza: pizza
donut: donut, doughnut
cake: cake
chair: chair
couch: couch, sofa
potted plant: plant, potted plant
bed: bed
dining table: table
toilet: toilet
tv: tv, television, monitor
laptop: laptop, computer
mouse: mouse
remote: remote, controller, remote control
keyboard: keyboard
cell phone: phone, cell phone, cellphone, mobile phone
microwave: microwave
oven: oven, stove
toaster: toaster
sink: sink
refrigerator: refrigerator, fridge
book: book
clock: clock
vase: vase
scissors: scissors
teddy bear: teddy bear, teddy, stuffed animal
hair drier: hair dryer, hair drier
toothbrush: toothbrush
""")

MALE = ("man", "guy", "boy", "gentleman", "male")
FEMALE = ("woman", "lady", "girl", "female")
YOUNG = ("boy", "girl", "child", "kid", "baby", "toddler")
ROLES = (
    "player rider skier surfer snowboarder skateboarder skater batter catcher pitcher umpire biker "
    "cyclist motorcyclist driver chef worker officer adult teenager bride"
).split()

# Names that fit only some members: understood in a question, never used to make one up.
NARROWER = _table("""
motorcycle: scooter, moped, motor bike, dirt bike
airplane: jet, airliner, jetliner, biplane
car: taxi, suv, van
train: locomotive, tram, trolley
truck: pickup, van, firetruck
boat: ship, sailboat, canoe, kayak, yacht, ferry
traffic light: stop light
stop sign: sign
bird: duck, goose, seagull, pigeon, parrot, owl, swan, eagle
cat: kitten
dog: puppy, pup
horse: pony
sheep: lamb, ram
cow: cattle, bull, calf, ox
backpack: bag
suitcase: bag
skis: ski
snowboard: board, snow board
skateboard: board, skate board
surfboard: board, surf board
sports ball: soccer ball, tennis ball
cup: glass
sandwich: burger, hamburger, sub
cake: cupcake
tv: screen, computer
cell phone: smartphone, telephone
teddy bear: bear
""") | {"person": (*MALE, *FEMALE, *YOUNG, *ROLES, "someone")}

GROUPS = _table("""
animal: bird, cat, dog, horse, sheep, cow, elephant, bear, zebra, giraffe
vehicle: bicycle, car, motorcycle, airplane, bus, train, truck, boat
food: banana, apple, sandwich, orange, broccoli, carrot, hot dog, pizza, donut, cake
fruit: banana, apple, orange
vegetable: broccoli, carrot
utensil: fork, knife, spoon
furniture: chair, couch, bed, bench, dining table
appliance: microwave, oven, toaster, refrigerator
device: tv, laptop, remote, cell phone
""")

_IRREGULAR = {"person": "people", "child": "children", "knife": "knives", "mouse": "mice"}
_IRREGULAR |= {"goose": "geese", "calf": "calves", "ox": "oxen", "foot": "feet", "leaf": "leaves"}
_IRREGULAR |= {"shelf": "shelves", "bookshelf": "bookshelves", "scarf": "scarves"}
_IRREGULAR |= {"tomato": "tomatoes", "potato": "potatoes"}
_UNCHANGED = ("sheep", "skis", "scissors", "broccoli", "luggage", "cattle", "aircraft", "furniture")
UNCOUNTED = frozenset(
    """hair grass sand snow dirt water smoke fire hay graffiti paper soap toothpaste yarn wool bread
    toast cheese meat bacon rice pasta spaghetti soup salad sauce chocolate sushi corn lettuce
    garlic asparagus coffee tea juice milk wine beer soda artwork""".split()
) | {"toilet paper", "ice cream"}


def is_plural(name: str) -> bool:
    """Of a listed name: "jeans" is, "dress" and "bus" are not."""
    return name.endswith("s") and not name.endswith(("ss", "us"))


def plural(name: str) -> str:
    if name in _UNCHANGED or name in _IRREGULAR or name in UNCOUNTED or is_plural(name):
        return _IRREGULAR.get(name, name)
    if name.endswith("man"):
        return name[:-3] + "men"
    if name.endswith("y") and name[-2:-1] not in "aeiou":
        return name[:-1] + "ies"
    return name + ("es" if name.endswith(("s", "ch", "sh", "x")) else "s")


def answer_for(kind: str) -> str:
    return NAMES[kind][0] if kind in NAMES else kind


def with_article(name: str) -> str:
    if name in UNCOUNTED or is_plural(name):
        return name
    vowel = re.match(r"(?!u[^aeiou][aeiou]|eu)[aeiou]", name)  # by its sound: "a uniform"
    return f"{'an' if vowel else 'a'} {name}"
