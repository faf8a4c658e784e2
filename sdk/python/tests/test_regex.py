"""Holds the engine's matches to those of `re`. TEST_SEED and REGEX_CASES choose other and more random patterns."""

import os
import random
import re
import sys
import unicodedata
import warnings

from support import EngineTest

from trec import TrecError

#: Letters whose case or class differs between the languages. None is wide or combining, so an offset is a column.
LETTERS = (
    "aaabbbABkK\u212as\u017f\u00dfi\u0130\u0131\u00e9\u00c9\u03c3\u03c2\U00010428\U00010400_1\u0663\u00b2  \u00a0-."
)
CLASSES = [".", r"\w", r"\W", r"\d", r"\D", r"\s", r"\S", r"\n"]
ANCHORS = ["^", "$", r"\b", r"\B", r"\A", r"\Z"]
BOUNDED_REPEATS = ["?", "{2}", "{1,2}", "{,2}"]
REPEATS = ["*", "+", "{2,}", *BOUNDED_REPEATS]
HAS_ATOMIC_GROUPS = sys.version_info >= (3, 11, 5)
FLAGS = [0, 0, re.I, re.S, re.A, re.I | re.A, re.X, re.M | re.I]


class PatternMaker:
    def __init__(self, chance):
        self.chance = chance
        self.groups = 0

    def letter(self):
        return re.escape(self.chance.choice(LETTERS))

    def character(self):
        pick = self.chance.choice
        members = [self.letter(), self.letter(), pick(CLASSES[1:]), pick(["a-k", "A-Z", "\u00c0-\u0200"])]
        some = "".join(self.chance.sample(members, self.chance.randint(1, 3)))
        return pick([self.letter(), self.letter(), pick(CLASSES), pick(CLASSES), f"[{some}]", f"[^{some}]"])

    def group(self, depth):
        pick = self.chance.choice
        kind = pick(["(", "(", "(?P<>", "(?:", "(?i:", "(?-i:", "(?a:", "(?s:", "(?>" if HAS_ATOMIC_GROUPS else "(?:"])
        self.groups += kind in ("(", "(?P<>")
        opening = kind.replace("<>", f"<g{self.groups}>")
        return opening + "|".join(self.sequence(depth - 1) for _ in range(pick([1, 1, 2, 3]))) + ")"

    def part(self, depth):
        pick, roll = self.chance.choice, self.chance.random()
        if roll < 0.12:
            return pick(ANCHORS)
        if roll < 0.2 and depth:
            return pick(["(?=", "(?!", "(?<=", "(?<!"]) + self.sequence(depth - 1) + ")"
        if roll < 0.28 and self.groups:
            number = self.chance.randint(1, self.groups)
            return pick([f"(?:\\{number})", f"(?:\\{number})", f"(?P=g{number})"])
        atom = self.group(depth) if roll < 0.55 and depth else self.character()
        if self.chance.random() < 0.6:
            return atom
        # An endless repeat of a group that can match one text in several ways takes exponential time.
        is_ambiguous = re.search(r"[*+{|]|[^(]\?", atom)
        repeat = pick(BOUNDED_REPEATS if is_ambiguous else REPEATS)
        return atom + repeat + pick(["", "", "?", "+" if HAS_ATOMIC_GROUPS and roll >= 0.55 else ""])

    def sequence(self, depth):
        return "".join(self.part(depth) for _ in range(self.chance.choice([0, 1, 1, 1, 2, 2, 3])))


def matches_in_python(pattern, text):
    """The two differences that the reference states: `^` and `$` match at each line, and `\\Z` before blank rows."""
    source = pattern.pattern.replace(r"\Z", r"(?=\n*\Z)")
    return [match for match in re.finditer(source, text, pattern.flags | re.M) if match[0]]


class RegexTest(EngineTest):
    def showing(self, rows, height=4, width=40):
        (self.folder / "screen").write_text("\n".join(rows), "utf8")
        s = self.run_command(["cat", self.folder / "screen"], height, width)
        s.wait_for_exit()
        return s

    def assert_same(self, s, pattern, text):
        expected, found = matches_in_python(pattern, text), s.find_all_text(pattern)
        place = [(m.start() - text.rfind("\n", 0, m.start()) - 1, text.count("\n", 0, m.start())) for m in expected]
        self.assertEqual([m.text for m in found], [m[0] for m in expected], (pattern, text))
        self.assertEqual(found, place, (pattern, text))
        for ours, theirs in zip(found, expected):
            for group in [*range(pattern.groups + 1), *pattern.groupindex]:
                try:
                    self.assertEqual(ours.group(group), theirs[group], (pattern, text, group))
                except TrecError as error:
                    self.assertIn("the last turn of a repeat skipped it", error.message)
        return bool(expected)

    def test_random_patterns_match_as_in_python(self):
        chance = random.Random(os.environ.get("TEST_SEED", "1"))
        cases, screens = int(os.environ.get("REGEX_CASES", 3000)), 3
        matched = refused = 0
        warnings.simplefilter("ignore", FutureWarning)
        for _ in range(screens):
            rows = ["".join(chance.choices(LETTERS, k=chance.choice([0, 12, 30]))) + "b" for _ in range(3)]
            s = self.showing(rows)
            for _ in range(cases // screens):
                maker = PatternMaker(chance)
                try:
                    pattern = re.compile(maker.part(2) + maker.sequence(2), chance.choice(FLAGS))
                except re.error:
                    continue
                try:
                    matched += self.assert_same(s, pattern, "\n".join(rows) + "\n\n")
                except TrecError as error:
                    self.assertIn("trec cannot search for", error.message)
                    refused += 1
        self.assertGreater(matched, cases / 4)
        self.assertLess(refused, cases / 4)

    def test_classes_hold_the_same_characters(self):
        # One in 7, for speed. Each gets a letter to combine with, and a dash, so that no two join into one cell.
        assigned = [chr(code) for code in range(0xA0, 0x20000, 7) if unicodedata.category(chr(code))[0] != "C"]
        s = self.showing(["".join(f"a{each}-" for each in assigned)], 60, 400)
        text = s.snapshot_text()
        for source in [r"[^\Wa]", r"\d", r"[^\S\n]", r"(?i)[\u0100-\u2000]", r"\b-"]:
            found = [match.text for match in s.find_all_text(source, regex=True)]
            self.assertEqual(found, re.findall(source, text.replace("\n", "")), source)

    def test_pythons_own_syntax_works_in_waits(self):
        s = self.showing(["Größe: ٤٢ MB", "said said", "done"])
        verbose = re.compile(r"""größe: \s (?P<size> \d+ )  # the size""", re.I | re.X)
        self.assertEqual(s.wait_for_text(verbose).groupdict(), {"size": "٤٢"})
        self.assertEqual(s.wait_for_regex(r"(?P<word>\w+) (?P=word)").groups(), ("said",))
        self.assertEqual(
            [s.wait_for_regex(each) for each in (r"\A\w+\b", r"done\Z", "(?i)^DONE$")], [(0, 0), (0, 2), (0, 2)]
        )
        self.assertFalse(s.expect_text(re.compile(r"\Asaid|said\Z|(?a:\d)|(?-m:^done)")))
        with self.fails_with("program_exited") as caught:
            s.wait_for_text(re.compile(r"(a)\\/b", re.I))
        self.assertEqual(caught.exception.message, r"/(a)\\/b/i did not appear before the program ended.")

    def test_what_cannot_be_translated_is_refused(self):
        s = self.showing(["ab"])
        for pattern, reason in [
            (r"(a)?(?(1)b|c)", "conditional group"),
            (r"(a)?b\1", "may not have matched"),
            (r"(?i)(a)\1", "while ignoring case"),
            (r"(?:a*b*)*c", "can match nothing"),
            (r"^$", "empty match"),
            (r"a*?", "empty match"),
            (r"\p{L}", "not a Python regular expression"),
            (re.compile(b"a"), "matches bytes"),
        ]:
            with self.subTest(pattern), self.fails_with("bad_regex") as caught:
                s.expect_text(pattern, regex=True)
            self.assertIn(reason, caught.exception.message)
        with self.fails_with("bad_regex"):
            s.wait_for_regex("(?:(a)|b)+").group(1)
