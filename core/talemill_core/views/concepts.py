"""The ideas of the game, for `help`. Each is listed under the first of its names."""

CONCEPTS = {
    ("oracle", "question", "questions"): "The oracle stands in for a game master. When you would "
    "ask one something, `ask` it, with how likely you think a Yes is, and play on from the answer.",
    ("yes but", "no but", "yes and", "no and", "but", "answers"): "There are six answers. "
    "“Yes, but” is a Yes with a catch, and “No, but” a No with a consolation. “And” goes further "
    "than you asked. You decide what the catch or the extra is.",
    ("dice",): "A question rolls five dice or more. The five in brackets are kept, and each even "
    "one leans toward Yes: three or more make it Yes. The two after the dot are also the twist "
    "dice, and a low pair there brings a twist.",
    ("pictures", "meaning"): "An open question, such as “who is there?”, draws two pictures. They "
    "mean whatever they first suggest in your story. Write that down with `=> TEXT`.",
    ("altered", "interrupt", "interrupted", "expected"): "A scene goes as you imagined it, or is "
    "altered, or is interrupted. An altered scene is nearly the one that you imagined, with one "
    "thing different. An interrupted one gives way to a twist, which you play first.",
    ("twist", "twists"): "A twist is a surprise that you did not ask for. Its sentence says "
    "whom it is about and whether it is good, and its two pictures suggest what happens.",
    ("chaos",): "Chaos is how far events have run out of hand, from 0 to 4. The higher it is, the "
    "more answers are Yes and the more twists come. Move it as each scene ends.",
    ("charter", "exploit"): "The charter lists your exploits: the deeds that you may be known for. "
    "Each keeps its truth beside the way that it is now told.",
    ("distortion", "distorted"): "A distortion is a `rumor check` finding that a story has "
    "changed. A passing one changes it only there, and a permanent one on the charter too.",
    ("hp", "health", "damage"): "Hit points are a track. `track my hp 12/12` makes yours, `hp -4` "
    "and `hp +d8` step it, and `hp` shows it.",
    ("vs", "target"): "`roll d20+5 vs 12` succeeds on 12 or more. `roll d6+2 vs 2d10` says whether "
    "you beat both dice, one or neither.",
    ("standing", "hearsay"): "Each place believes its own version of your deeds, and by that you "
    "are admired, feared, wanted, mocked, pitied or unknown there. `listen` tells you which.",
}
