"""Plain words from the Markdown and HTML that rows are written in."""

import html
import re

_LINK = re.compile(r"!?\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*+\)")
_EMPHASIS = re.compile(r"(?<![\w\\*])(\*{1,3}|_{1,3}|`)(?=\S)([^*_`]+)(?<=\S)\1(?![\w*])")
_ESCAPE = re.compile(r"\\([^\w\s]|_)")
_BREAK = re.compile(r"</?(?:br|p|div|li|[uo]l|h[1-6r]|t[rdh]|blockquote)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][^<>]*>", re.IGNORECASE)
_STYLE = re.compile(r"</?(?:b|i|u|em|strong|span|su[bp]|small)\b[^<>]*>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,10};|&#[0-9]{1,7}")


def from_markdown(text: str) -> str:
    text = _LINK.sub(r"\1", text)
    for _ in range(2):  # italics inside bold
        text = _EMPHASIS.sub(r"\2", text)
    return _unescape(_ESCAPE.sub(r"\1", _STYLE.sub("", _BREAK.sub(" ", text))))


def from_html(text: str) -> str:
    return _unescape(_TAG.sub("", _BREAK.sub(" ", text)))


def _unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
