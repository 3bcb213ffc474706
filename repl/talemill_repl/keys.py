"""The keys that differ from prompt_toolkit's own."""

from itertools import islice

from prompt_toolkit.application import get_app
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.filters import Condition, completion_is_selected
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent


def key_bindings() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("escape", "enter")
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    @keys.add("tab", filter=~completion_is_selected)
    def complete(event: KeyPressEvent) -> None:
        """At once: the stock binding waits a turn, and loses to a fast typist's next key."""
        buffer = event.current_buffer
        request = CompleteEvent(completion_requested=True)
        found = list(islice(buffer.completer.get_completions(buffer.document, request), 2))
        if len(found) == 1 and not buffer.complete_state:
            buffer.apply_completion(found[0])
        elif buffer.complete_state:
            buffer.complete_next()
        else:
            buffer.start_completion(insert_common_part=True)

    @keys.add("enter", filter=Condition(_has_just_completed_a_lead))
    def go_on_typing(event: KeyPressEvent) -> None:
        event.current_buffer.complete_state = None

    return keys


def _has_just_completed_a_lead() -> bool:
    """A choice that ends in a colon has more to come, so Enter only takes it."""
    return completion_is_selected() and get_app().current_buffer.text.endswith(": ")
