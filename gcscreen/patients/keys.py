"""Spellings under which a name or a phone number is looked up."""

import re
import unicodedata
from functools import cache

KEY_LENGTH = 100
# Characters that are read differently when they are a surname.
_SURNAMES = {
    "曾": "zeng", "单": "shan", "解": "xie", "仇": "qiu", "区": "ou", "查": "zha", "朴": "piao",
    "乐": "yue", "翟": "zhai", "缪": "miao", "盖": "ge", "覃": "qin", "沈": "shen", "柏": "bai",
}  # fmt: skip


def name_key(name: str) -> str:
    """Lower-case letters, with Chinese in pinyin: 张伟 and Zhang Wei are both `zhangwei`."""
    if not name:
        return ""
    first = _SURNAMES.get(name[0]) or _spell(name[0])
    return (first + "".join(map(_spell, name[1:])))[:KEY_LENGTH]


def turned_name_key(name: str) -> str:
    """The key with the last word first. Blank for a name of one word."""
    rest, _, last = name.rpartition(" ")
    return rest and name_key(last + rest)


def name_keys(name: str) -> set[str]:
    """The key as written, and with the family name moved from either end to the other."""
    first, _, rest = name.partition(" ")
    return {name_key(name), turned_name_key(name), name_key(rest + first)} - {""}


def is_chinese(text: str) -> bool:
    return any("\u3400" <= character <= "\u9fff" for character in text)


@cache
def _spell(character: str) -> str:
    if is_chinese(character):
        # Its dictionary takes a third of a second to load, which most commands never need.
        from pypinyin import lazy_pinyin

        character = lazy_pinyin(character, v_to_u=True)[0]
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", character.casefold())))


def phone_key(phone: str) -> str:
    """Digits alone, without China's country code before a mobile number."""
    return phone and re.sub(r"^(00)?86(?=1\d{10}$)", "", re.sub(r"\D", "", phone))
