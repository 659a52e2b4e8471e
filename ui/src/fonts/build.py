"""Makes the window's fonts from Noto's, so that no mark needs a vertical offset.

WebKitGTK draws all glyphs of a run at the height of the leftmost one. A mark that a font raises or lowers
therefore lands on its letter, or takes the whole run off the baseline. This script gives each common mark a
copy for every height, and a rule that picks the copy by the glyph before it.

    pip install fonttools brotli uharfbuzz
    python ui/src/fonts/build.py
"""

import copy
import io
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import uharfbuzz
from fontTools.otlLib import builder
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables import otTables
from fontTools.ttLib.tables._g_l_y_f import Glyph, GlyphComponent

# An OpenType table or record. fontTools makes their classes as it runs.
Table = Any

FOLDER = Path(__file__).parent
PACKAGES = FOLDER / "../../node_modules/@expo-google-fonts"

# Heights are rounded to this many of the em's 1,000 units. At 16 px that moves a mark by a third of a pixel.
STEP = 40
MARK_TO_BASE, MARK_TO_LIGATURE, MARK_TO_MARK = 4, 5, 6
SINGLE_SUBSTITUTION, LIGATURE_SUBSTITUTION = 1, 4
MARK_CLASS = 3

ARABIC_MARKS = [*range(0x064B, 0x0659), 0x0670]
LATIN_MARKS = [*range(0x0300, 0x0305), *range(0x0306, 0x030E), 0x0323, 0x0324, 0x0329, 0x0331]
# The vowel signs that hang below a stack of consonants. Other Devanagari marks move too little to show.
DEVANAGARI_MARKS = [*range(0x0941, 0x0945)]
# Each script's marks, and the letters that they are checked on.
DEVANAGARI = (DEVANAGARI_MARKS, [*"कटडदरहछ", "ट्ट", "ड्ड", "द्व", "द्ध", "ट्र"])
ARABIC = (ARABIC_MARKS, "ابتجدرسصطعفقكلمنهويیکگپچژۀەێۆڕڵټډړښږځڅڼېۍ")
LATIN = (LATIN_MARKS, "aeimnosuAEIMNOSUẹọṣịụẸỌṢỊỤ")
FONTS: dict[str, tuple[str, list[tuple[list[int], Iterable[str]]]]] = {
    "sans-400": ("noto-sans/400Regular/NotoSans_400Regular.ttf", [LATIN, DEVANAGARI]),
    "sans-600": ("noto-sans/600SemiBold/NotoSans_600SemiBold.ttf", [LATIN, DEVANAGARI]),
    # In later versions of Noto Sans Arabic the letters' dots are marks too, which most words have.
    "arabic-400": ("noto-sans-arabic/NotoSansArabic_400Regular.ttf", [ARABIC]),
    "arabic-600": ("noto-sans-arabic/NotoSansArabic_600SemiBold.ttf", [ARABIC]),
}


def rounded(height: int) -> int:
    return round(height / STEP) * STEP


def subtables(table: Table, kind: int) -> Iterator[Table]:
    """The subtables of one lookup type in GSUB or GPOS."""
    for lookup in table.table.LookupList.Lookup:
        for subtable in lookup.SubTable:
            subtable = getattr(subtable, "ExtSubTable", subtable)
            if subtable.LookupType == kind:
                yield subtable


def mark_records(subtable: Table) -> tuple[list[str], list[Table]]:
    """A GPOS subtable's attaching marks and their records, as two parallel lists."""
    if subtable.LookupType == MARK_TO_MARK:
        return subtable.Mark1Coverage.glyphs, subtable.Mark1Array.MarkRecord
    return subtable.MarkCoverage.glyphs, subtable.MarkArray.MarkRecord


def carriers(font: TTFont, kind: int, mark: str) -> Iterator[tuple[str, list[list[Table]], int]]:
    """Each glyph that `mark` attaches to, with its lists of anchors and the mark's index in them."""
    for subtable in subtables(font["GPOS"], kind):
        marks, records = mark_records(subtable)
        if mark not in marks:
            continue
        index = records[marks.index(mark)].Class
        if kind == MARK_TO_BASE:
            names = subtable.BaseCoverage.glyphs
            rows = [[record.BaseAnchor] for record in subtable.BaseArray.BaseRecord]
        elif kind == MARK_TO_LIGATURE:
            names = subtable.LigatureCoverage.glyphs
            ligatures = subtable.LigatureArray.LigatureAttach
            rows = [[part.LigatureAnchor for part in one.ComponentRecord] for one in ligatures]
        else:
            names = subtable.Mark2Coverage.glyphs
            rows = [[record.Mark2Anchor] for record in subtable.Mark2Array.Mark2Record]
        for name, row in zip(names, rows, strict=True):
            row = [anchors for anchors in row if anchors[index]]
            if row:
                yield name, row, index


def at_height(anchor: Table, height: int) -> Table:
    return builder.buildAnchor(anchor.XCoordinate, height)


def marks_by_side(font: TTFont, code_points: list[int]) -> list[dict[str, int]]:
    """The marks, their variants and ligatures, grouped by where they attach. Each has its anchor's height."""
    wanted = {font.getBestCmap()[point] for point in code_points}
    for subtable in subtables(font["GSUB"], LIGATURE_SUBSTITUTION):
        for first, ligatures in subtable.ligatures.items():
            wanted |= {one.LigGlyph for one in ligatures if {first, *one.Component} <= wanted}
    for subtable in subtables(font["GSUB"], SINGLE_SUBSTITUTION):
        wanted |= {variant for mark, variant in subtable.mapping.items() if mark in wanted}
    places = {}
    for number, subtable in enumerate(subtables(font["GPOS"], MARK_TO_BASE)):
        for mark, record in zip(*mark_records(subtable), strict=True):
            places[mark] = ((number, record.Class), record.MarkAnchor.YCoordinate)
    sides: dict[tuple[int, int], dict[str, int]] = defaultdict(dict)
    for mark in sorted(wanted & places.keys(), key=font.getGlyphID):
        side, height = places[mark]
        sides[side][mark] = height
    return list(sides.values())


def round_letter_anchors(font: TTFont, mark: str) -> dict[str, int]:
    """Rounds the anchors that `mark` attaches to, and returns their heights: a ligature's outermost."""
    heights = {}
    for kind in (MARK_TO_BASE, MARK_TO_LIGATURE):
        for name, row, index in carriers(font, kind, mark):
            outermost = max((anchors[index].YCoordinate for anchors in row), key=abs)
            heights[name] = rounded(outermost)
            for anchors in row:
                anchors[index] = at_height(anchors[index], heights[name])
    return heights


def add_copy(font: TTFont, mark: str, name: str, shift: int, height: int, next_height: int) -> None:
    """Adds a mark drawn `shift` higher. It attaches at `height`, and carries the next at `next_height`."""
    component = GlyphComponent()
    component.glyphName, component.x, component.y, component.flags = mark, 0, shift, 0
    glyph = Glyph()
    glyph.numberOfContours, glyph.components = -1, [component]
    font["glyf"][name] = glyph
    font["hmtx"][name] = font["hmtx"][mark]
    definitions = font["GDEF"].table
    definitions.GlyphClassDef.classDefs[name] = MARK_CLASS
    for mark_set in definitions.MarkGlyphSetsDef.Coverage:
        if mark in mark_set.glyphs:
            mark_set.glyphs.append(name)
    for kind in (MARK_TO_BASE, MARK_TO_LIGATURE, MARK_TO_MARK):
        for subtable in subtables(font["GPOS"], kind):
            marks, records = mark_records(subtable)
            if mark in marks:
                record = copy.copy(records[marks.index(mark)])
                record.MarkAnchor = at_height(record.MarkAnchor, height)
                marks.append(name)
                records.append(record)
            if kind == MARK_TO_MARK and mark in subtable.Mark2Coverage.glyphs:
                marks, records = subtable.Mark2Coverage.glyphs, subtable.Mark2Array.Mark2Record
                record = copy.copy(records[marks.index(mark)])
                record.Mark2Anchor = [one and at_height(one, next_height) for one in record.Mark2Anchor]
                marks.append(name)
                records.append(record)


def add_lookup(font: TTFont, lookup: Table) -> int:
    lookups = font["GSUB"].table.LookupList.Lookup
    lookups.append(lookup)
    return len(lookups) - 1


def coverage(font: TTFont, names: Iterable[str]) -> Table:
    return builder.buildCoverage(names, font.getReverseGlyphMap())


def substitution_after(font: TTFont, previous: list[str], copies: dict[str, str]) -> Table:
    """The rule that replaces a mark by its entry in `copies`, after one of the glyphs `previous`."""
    action = otTables.SubstLookupRecord()
    action.SequenceIndex = 0
    action.LookupListIndex = add_lookup(font, builder.buildLookup([builder.buildSingleSubstSubtable(copies)]))
    rule = otTables.ChainContextSubst()
    rule.Format = 3
    rule.BacktrackCoverage = [coverage(font, previous)]
    rule.InputCoverage = [coverage(font, copies)]
    rule.LookAheadCoverage = []
    rule.SubstLookupRecord = [action]
    return rule


def add_side(font: TTFont, marks: dict[str, int]) -> int:
    """Adds the copies of the marks of one side, and returns the index of the lookup that picks them."""
    first = next(iter(marks))
    heights = round_letter_anchors(font, first)
    stacking = {name: row[0][index].YCoordinate for name, row, index in carriers(font, MARK_TO_MARK, first)}
    thickness = {mark: rounded(stacking.get(mark, own) - own) for mark, own in marks.items()}
    # There is room for two marks on every letter.
    levels = sorted({height + extra for height in heights.values() for extra in {0, *thickness.values()}})
    copies = {level: {mark: f"{mark}.at{level}" for mark in marks} for level in levels}
    for level in levels:
        for mark, name in copies[level].items():
            add_copy(font, mark, name, level - marks[mark], level, level + thickness[mark])
            heights[name] = level + thickness[mark]
    font.setGlyphOrder(list(font["glyf"].glyphOrder))
    rules = []
    for level in levels:
        previous = [name for name, height in heights.items() if height == level]
        if previous:
            rules.append(substitution_after(font, previous, copies[level]))
    # The lookup sees only this side's marks, so a dot below does not part a letter from its tone mark.
    mark_sets = font["GDEF"].table.MarkGlyphSetsDef.Coverage
    mark_sets.append(coverage(font, [*marks, *(name for row in copies.values() for name in row.values())]))
    flag = builder.LOOKUP_FLAG_USE_MARK_FILTERING_SET
    return add_lookup(font, builder.buildLookup(rules, flag, len(mark_sets) - 1))


def require(font: TTFont, lookups: list[int]) -> None:
    """Turns the lookups on for every language, as required contextual alternates."""
    table = font["GSUB"].table
    record = otTables.FeatureRecord()
    record.FeatureTag = "rclt"
    record.Feature = otTables.Feature()
    record.Feature.FeatureParams = None
    record.Feature.LookupListIndex = lookups
    table.FeatureList.FeatureRecord.append(record)
    for script in (one.Script for one in table.ScriptList.ScriptRecord):
        for language in filter(None, [script.DefaultLangSys, *(one.LangSys for one in script.LangSysRecord)]):
            language.FeatureIndex.append(len(table.FeatureList.FeatureRecord) - 1)


def placements(font: uharfbuzz.Font, text: str) -> Iterator[tuple[int, int, int]]:
    """Each glyph's vertical offset, and the left and the top of its ink."""
    buffer = uharfbuzz.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    uharfbuzz.shape(font, buffer)
    for glyph, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        ink = font.get_glyph_extents(glyph.codepoint)
        yield position.y_offset, position.x_offset + ink.x_bearing, position.y_offset + ink.y_bearing


def compare(original: bytes, built: bytes, code_points: list[int], letters: Iterable[str]) -> str:
    """Shapes each letter with one mark and with two, in both fonts, and says how they differ."""
    fonts = [uharfbuzz.Font(uharfbuzz.Face(data)) for data in (original, built)]
    marks = [chr(point) for point in code_points]
    stacks = [*marks, *map("".join, itertools.permutations(marks, 2))]
    texts = [
        word for letter in letters for stack in stacks for word in (letter + stack, 2 * (letter + stack))
    ]
    offset_before = offset_after = moved = 0
    for text in texts:
        before, after = (list(placements(font, text)) for font in fonts)
        offset_before += any(offset for offset, _, _ in before)
        offset_after += any(offset for offset, _, _ in after)
        moved += any(
            abs(a[1] - b[1]) > 1 or abs(a[2] - b[2]) > 1.5 * STEP for a, b in zip(before, after, strict=True)
        )
    return f"{len(texts)} words: {offset_before} had an offset, {offset_after} have, {moved} differ"


def main() -> None:
    for name, (source, scripts) in FONTS.items():
        original = (PACKAGES / source).read_bytes()
        font = TTFont(io.BytesIO(original), lazy=False, recalcTimestamp=False)
        code_points = [point for marks, _ in scripts for point in marks]
        require(font, [add_side(font, marks) for marks in marks_by_side(font, code_points)])
        # Glyph names only take room.
        font["post"].formatType = 3
        built = io.BytesIO()
        font.save(built)
        for marks, letters in scripts:
            print(f"{name}: {compare(original, built.getvalue(), marks, letters)}")
        packed = TTFont(built, recalcTimestamp=False)
        packed.flavor = "woff2"
        packed.save(FOLDER / f"{name}.woff2")


if __name__ == "__main__":
    main()
