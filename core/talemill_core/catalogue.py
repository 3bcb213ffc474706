"""Every feature, and the one table of commands and list of events that they make."""

from talemill_core.features.cast.feature import CAST
from talemill_core.features.clocks.feature import CLOCKS
from talemill_core.features.file_commands import FILES
from talemill_core.features.group.feature import GROUP
from talemill_core.features.hearsay.feature import HEARSAY
from talemill_core.features.house_rules import HOUSE_RULES
from talemill_core.features.inventing.feature import INVENTING
from talemill_core.features.journal.feature import JOURNAL
from talemill_core.features.oracle.feature import ORACLE
from talemill_core.features.places.commands import PLACES
from talemill_core.features.rolls.commands import ROLLS
from talemill_core.features.rumors.feature import RUMORS
from talemill_core.features.scenes.feature import SCENES
from talemill_core.features.sharing import SHARING
from talemill_core.features.table_rolls import TABLE_ROLLS
from talemill_core.features.threads.feature import THREADS
from talemill_core.features.tracks.feature import TRACKS
from talemill_core.kernel.feature import Feature, events_of
from talemill_core.kernel.grammar import Grammar
from talemill_core.views import search
from talemill_core.views.about import about_command
from talemill_core.views.catchup import catchup_command
from talemill_core.views.help import help_feature
from talemill_core.views.status import recap_command, status_command

# In the order of the help, and of `status`.
FEATURES = (
    ORACLE,
    SCENES,
    CAST,
    THREADS,
    HEARSAY,
    PLACES,
    RUMORS,
    TRACKS,
    CLOCKS,
    JOURNAL,
    INVENTING,
    ROLLS,
    TABLE_ROLLS,
    HOUSE_RULES,
    GROUP,
    FILES,
    SHARING,
)

_LOOKS = (status_command(FEATURES), recap_command(FEATURES), search.log, search.find)
_WITH_VIEWS = (
    *FEATURES,
    Feature(area="Journal", commands=(*_LOOKS, about_command(FEATURES))),
    Feature(area="Group", commands=(catchup_command(FEATURES),)),
)

GRAMMAR = Grammar((*_WITH_VIEWS, help_feature(_WITH_VIEWS)))
EVENTS = events_of(FEATURES)
