"""Instructions that come with a question written for a chat model, such as "Answer in one word".

They say how to answer, not what is asked, and to this network they would be part of the question.
"""

import re
from typing import Any

# An instruction is made of these words alone, so "Answer with the colour of the car" is none.
WORDS = frozenset(
    """1 2 3 a about according add additional an and answer answers any as at avoid based be below
    brief briefly but by can cannot choice choices clear clearly concise concisely could detail
    details digit digits direct directly do don't either else english exactly explain explanation
    explanations extra false few final following for format from full further give given if image
    in include information insufficient is it just keep kindly less letter limit lowercase make
    max maximum me more most must need needed no not nothing number numbers numeral of offer on one
    only option option's options or output photo phrase phrases picture please plz possible provide
    provided punctuation question questions quick reasoning render reply required respond response
    return say sentence sentences short shortest should simple simply single succinct succinctly
    tell terse text than the this three to true two unanswerable use using very when will with
    without word words would write yes you your four five noun""".split()
)
# And it holds one of these, so "One or two?" is none either.
CUE = re.compile(
    r"\b(?:answer|respond|response|reply|explain|explanations?|briefly|concisely|succinctly"
    r"|(?:one|1|single|few|two|three|four|five)[- ]words?(?! or (?:two|a|more)\b)|yes(?: or |/)no"
    r"|(?:be|keep it) (?:very )?(?:brief|short|concise)|(?:only|just) (?:a|the) number"
    r"|(?:number|digit)s? only)\b"
)
LABELS = re.compile(
    r"^\s*(?:q|question|user|human)\s*:|(?<=[.?!\n])\s*(?:a|assistant)\s*:\s*$|\bquestion:"
)
SENTENCE_ENDS = re.compile(r"([.?!:;()\[\]\n—–]|\s-\s)")
WORD = re.compile(r"\w+(?:'\w+)?")
# Where an instruction may start in the middle of a sentence, and one that may open a sentence.
JOINED = re.compile(
    r"(?:,|\s(?=(?:please )?(?:answer|respond|reply) (?:with|in|using|briefly|yes|the question)\b)"
    r"|(?<!written)\s(?=(?:in|using) (?:just |only )?(?:one|1|a single) word\b))"
)
OPENING = re.compile(r"(.*?)(?:,|\s(?=(?:what|which|who|where|how|why)\b))")
UNFINISHED = re.compile(r"\b(the|an?|to|you|his|her)\s*$")


def _is_instruction(text: str) -> bool:
    words = WORD.findall(text)
    asks = words[:1] in (["is"], ["or"]) or words[:2] in (["do", "you"], ["can", "the"])
    return not asks and WORDS.issuperset(words) and bool(CUE.search(text))


def _trimmed(sentence: str) -> str:
    if _is_instruction(sentence):
        return ""
    if (opening := OPENING.match(sentence)) and _is_instruction(opening[1]):
        sentence = " " + sentence[opening.end() :]
    for joint in JOINED.finditer(sentence):
        question, rest = sentence[: joint.start()], sentence[joint.end() :]
        if _is_instruction(rest) and not UNFINISHED.search(question):
            return question
    return sentence


def without_instructions(text: str) -> str:
    """Of text in lower case. Text that is nothing else stays as it is."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    asked = LABELS.sub(" ", "\n".join(filter(None, lines)))
    if CUE.search(asked):
        asked = "".join(map(_trimmed, SENTENCE_ENDS.split(asked)))
    return asked if WORD.search(asked) else text


def instructions_json() -> dict[str, Any]:
    patterns = {"cue": CUE, "labels": LABELS, "sentenceEnds": SENTENCE_ENDS, "word": WORD}
    patterns |= {"joined": JOINED, "opening": OPENING, "unfinished": UNFINISHED}
    return patterns | {"words": sorted(WORDS)}
