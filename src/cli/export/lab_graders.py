"""Whether a reply gives a row's answer, by the rules of Collapse Lab's graders."""

import re
import unicodedata

# Stands between answers of which any one is right.
OR = " || "

# The lab's patterns are JavaScript's, where digits and word boundaries are ASCII, and these are white space.
SPACES = " \t\n\v\f\r\xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
SPACE = f"[{SPACES}]"
WITHIN_LINE = "[^\n\r\u2028\u2029]"

BOXED = "\\boxed{"
TAGGED = re.compile(r"<answer>(.*?)</answer>", re.S)
AFTER_HASHES = re.compile(f"####({WITHIN_LINE}+)")
STATED = re.compile(rf"\banswer(?: is\b:?|:){SPACE}*({WITHIN_LINE}+)", re.A | re.I)
LATEX_FRACTION = re.compile(r"\\[dt]?frac\{(-?\d+)\}\{(\d+)\}", re.A)
# A minus that follows a word or a number subtracts, and so is no sign.
NUMBER = re.compile(r"(?:(?<![\w)])-)?(?:(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)(?:e[-+]?\d+|/\d+)?", re.A)
TOLERANCE = 1e-9


def last(pattern, text):
    return next(reversed(pattern.findall(text)), None)


def answer_in(reply):
    """What follows any reasoning, or the last <answer> there. It is empty after a <think> that never closes."""
    thought, closed, rest = reply.partition("</think>")
    if not closed:
        rest = "" if thought.lstrip(SPACES).startswith("<think>") else thought
    tagged = last(TAGGED, rest)
    return (rest if tagged is None else tagged).strip(SPACES)


def in_last_box(text):
    if BOXED not in text:
        return None
    inside, depth = text.rpartition(BOXED)[2], 1
    for at, letter in enumerate(inside):
        depth += (letter == "{") - (letter == "}")
        if depth == 0:
            return inside[:at]
    return None


def stated_in(text):
    """The part that a text marks as its final answer, if any."""
    marked = [last(TAGGED, text), in_last_box(text), last(AFTER_HASHES, text), last(STATED, text)]
    return next((part.strip(SPACES) for part in marked if part is not None), None)


def plain(text):
    """Without letter case, the marks around it, or a full stop."""
    spaced = re.sub(SPACE + "+", " ", unicodedata.normalize("NFKC", text).lower()).strip(" ")
    marks = " \"'`*$“”‘’"
    return spaced.lstrip(marks).rstrip(marks + ".!") or spaced


def with_plain_numbers(text):
    text = LATEX_FRACTION.sub(r"\1/\2", text.replace("−", "-"))
    return re.sub(r"\\?[$€£%]", "", re.sub(r"\{,\}|,\\!", ",", text))


def value_of(number):
    above, _, below = number.replace(",", "").partition("/")
    return float(above) / (float(below or 1) or float("nan"))


def gives_text(reply, key, choices=()):
    stated = stated_in(reply)
    return plain(key) in [plain(reply), plain(reply if stated is None else stated)]


def gives_number(reply, key, choices=()):
    """The first number of a stated answer counts, or else the last of the reply."""
    written = with_plain_numbers(plain(key)).strip(" ").removeprefix("+")
    if NUMBER.findall(written)[:1] != [written]:
        return gives_text(reply, key)
    stated, anywhere = (NUMBER.findall(with_plain_numbers(text)) for text in [stated_in(reply) or "", reply])
    wanted = value_of(written)
    return any(abs(value_of(given) - wanted) <= TOLERANCE * min(1, abs(wanted)) for given in stated[:1] or anywhere[-1:])


def mention(choice):
    """A letter is a choice as a capital, and not as the first word of "A dog"."""
    if re.fullmatch("[a-z]", choice):
        return re.compile(rf"\b{choice.upper()}\b(?!'| (?!is\b|or\b|and\b)[a-z])", re.A)
    return re.compile(rf"(?<![a-zA-Z0-9])(?i:{re.escape(choice)})(?![a-zA-Z0-9])")


def gives_choice(reply, key, choices):
    """A reply must name the right choice and no other. "Very good" does not name "good" too."""
    if gives_text(reply, key):
        return True
    stated = stated_in(reply)
    rest, named = unicodedata.normalize("NFKC", reply if stated is None else stated), []
    for choice in sorted(dict.fromkeys(map(plain, [key, *choices])), key=len, reverse=True):
        rest, count = mention(choice).subn("\n", rest)
        if count:
            named.append(choice)
    return named == [plain(key)]


def matches(reply, key):
    """The key is a regular expression of JavaScript's, alone or as /source/flags."""
    slashed = re.fullmatch(r"/(.+)/([ims]*)", key, re.S)
    source, flags = slashed.groups() if slashed else (key, "")
    spelled_otherwise = {
        ".": "(?s:.)" if "s" in flags else WITHIN_LINE,
        "^": f"(?<!{WITHIN_LINE})" if "m" in flags else r"\A",
        "$": f"(?!{WITHIN_LINE})" if "m" in flags else r"\Z",
        "(?<": "(?P<",
        r"\s": SPACE,
        r"\S": f"[^{SPACES}]",
    }

    def in_python(found):
        piece = found[0]
        return spelled_otherwise.get(piece, f"(?a:{piece})" if re.search(r"\\[dwbDWB]", piece) else piece)

    source = re.sub(r"\\.|\[(?:\\.|[^\]])*\]|\(\?<(?=\w)|[.^$]", in_python, source)
    return re.search(source, reply, re.I if "i" in flags else 0) is not None


def is_right(grader, reply, key, choices=()):
    answer = answer_in(reply)
    if not answer or grader == "none":
        return False
    if grader == "pattern":
        return matches(answer, key)
    gives = {"number": gives_number, "exact": gives_text, "choice": gives_choice}[grader]
    return any(gives(answer, each, choices) for each in key.split(OR))
