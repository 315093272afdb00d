def ticked(*answers: str | None) -> list[str]:
    """The codes in answers such as `melaena|anaemia`, in order. Blank and `none` hold no code."""
    codes = (code for answer in answers if answer for code in answer.split("|"))
    return [code for code in codes if code != "none"]
