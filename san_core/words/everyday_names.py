"""Things that people have in their own photos, and that COCO has no boxes for."""

# By group. Things are separated by commas, and one thing's names by "/": the first is its own.
_LISTS = {
    "headwear": "hat, cap/baseball cap, helmet, hood, headband, beanie, crown, bandana",
    "facewear": "glasses/eyeglasses/spectacles, sunglasses, goggles, mask",
    "footwear": "shoe, boot, sneaker/trainer, sandal, sock, slipper",
    "clothing": """shirt/t shirt/tshirt, jacket, coat, sweater/jumper, dress, skirt, pants/trousers,
        jeans, shorts, suit, vest, uniform, apron, wetsuit, hoodie/sweatshirt, jersey, swimsuit,
        bikini, robe""",
    "accessory": """scarf, glove/mitten, belt, watch/wristwatch, necklace, bracelet, earring,
        collar, leash, bow tie, saddle""",
    "body": "hair, face, hand, beard, foot, ear, nose, eye, mouth, tail, wing, beak, horn",
    "surface": """wall, floor, ceiling, carpet, rug/floor mat/mat, tablecloth, roof, tile,
        counter/countertop/worktop, desk, shelf, tray, plate/dish, saucer,
        cutting board/chopping board, placemat, blanket/quilt/duvet, platform""",
    "furniture": """cabinet/cupboard, drawer, dresser/chest of drawers, bookshelf/bookcase,
        nightstand/night stand/bedside table, wardrobe/closet, stool, coffee table, ottoman,
        crib/cot, headboard, piano""",
    "fitting": """door, window, curtain/drapes, blinds, mirror, lamp, lampshade, chandelier,
        light/ceiling light, fan, fireplace, radiator, stairs/staircase/steps, railing,
        painting/picture/picture frame/artwork, poster, whiteboard, blackboard/chalkboard, calendar,
        map, outlet/socket, light switch, doorknob/door handle, bathtub/tub/bath, shower,
        shower curtain, faucet/tap, urinal""",
    "appliance": """dishwasher, washing machine, blender, kettle, coffee maker/coffee machine,
        mixer, vacuum cleaner, air conditioner, grill/barbecue""",
    "household": """pillow/cushion, towel, toilet paper, paper towel, napkin, soap, toothpaste,
        basket, box, bag/shopping bag, trash can/bin/garbage can, bucket, broom, ladder, candle,
        jar, can, pot, pan/frying pan, teapot, jug/pitcher, lid, chopsticks, spatula, straw,
        flowerpot/flower pot, toy, doll, balloon, gift/present, christmas tree, guitar, drum,
        violin, hammer, key, comb, hanger, cage, rope, yarn/wool, statue/sculpture, trophy""",
    "desk": """pen, pencil, paper, notebook/notepad, magazine, newspaper, envelope, folder,
        printer, speaker, headphones/earphones, microphone, camera, tripod, tablet/ipad,
        calculator, cable/cord/wire, mouse pad/mousepad, stapler, ruler, wallet, coin, globe""",
    "street": """building, house, tower, church, bridge, fence, gate, pole/post,
        street light/streetlight/lamp post, sign/street sign, billboard, flag, banner, graffiti,
        mailbox, traffic cone/cone, fountain, tent, awning, balcony, chimney, barn, lighthouse,
        dock/pier, ramp, net, crane, wheel/tire/tyre, license plate/number plate, headlight,
        windshield, sail, paddle/oar, ski pole, swing, parachute""",
    "vehicle": "tractor, trailer, cart, carriage, stroller/pram, wheelchair, helicopter",
    "ground": """road/street, sidewalk/pavement, crosswalk, path/trail, tracks/track/railway,
        runway, grass/lawn, field, sand, beach, snow, dirt, water, ocean/sea, river, lake,
        pool/swimming pool, court""",
    "nature": """sky, cloud, sun, moon, mountain, hill, wave, waterfall, smoke, fire, tree,
        palm tree, bush/shrub, hedge, flower, rose, sunflower, tulip, leaf, branch, log,
        rock/stone, hay, cactus, shell, nest""",
    "animal": """fish, goat, pig, deer, rabbit, squirrel, monkey, lion, tiger, camel, turtle, frog,
        butterfly, bee, penguin""",
    "fruit": """strawberry, grape, lemon, lime, pear, peach, pineapple, watermelon, cherry,
        blueberry, kiwi, avocado""",
    "vegetable": """tomato, potato, onion, lettuce, pepper, cucumber, mushroom, corn, beans, peas,
        cabbage, cauliflower, pumpkin, garlic, asparagus, pickle, olive""",
    "food": """bread, toast, bun, bagel, croissant, cheese, egg, meat, chicken, steak, sausage,
        bacon, rice, pasta/spaghetti, noodles, soup, salad, fries/french fries, chips, sauce,
        cookie/biscuit, pie, muffin, pancake, waffle, chocolate, ice cream, sushi, shrimp""",
    "drink": "coffee, tea, juice, milk, wine, beer, soda, cocktail",
}
_ENTRIES = [
    (group, tuple(" ".join(name.split()) for name in entry.split("/")))
    for group, entries in _LISTS.items()
    for entry in entries.split(",")
]

EVERYDAY = {names[0]: names for _, names in _ENTRIES}
GROUP_OF = {names[0]: group for group, names in _ENTRIES}
_PARTS_AND_STUFF = {"body", "surface", "ground", "nature", "drink"}
_PARTS_AND_STUFF |= {"headwear", "facewear", "footwear", "clothing", "accessory"}
_PARTS = {"wheel", "headlight", "windshield", "license plate", "lid", "lampshade", "doorknob"}
_PARTS |= {"building", "fence", "graffiti", "railing", "sauce", "cheese", "drawer", "cable"}
# Those that stand by themselves, and so can lie beside another thing.
OBJECTS = {name for name in EVERYDAY if GROUP_OF[name] not in _PARTS_AND_STUFF} - _PARTS
OBJECTS |= {"plate", "tree", "palm tree", "bush", "flower", "rock", "cactus", "shell"}
# In a question these are seldom things: "in the picture", "can you", "how many are present".
SELDOM_THINGS = frozenset({"picture", "pictures", "can", "present", "light", "watch", "face"})
