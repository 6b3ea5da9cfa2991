"""The settings of every mechanism, a section each."""

from wakeful.cognition.attention import AttentionSettings
from wakeful.cognition.frozen import Frozen
from wakeful.cognition.rules import RuleSettings
from wakeful.cognition.self_state import SelfStateSettings
from wakeful.memory.search.associations import AssociationSettings
from wakeful.memory.search.recall import RecallSettings
from wakeful.tools.toolbox import ActingSettings


class Mechanisms(Frozen):
    recall: RecallSettings = RecallSettings()
    associations: AssociationSettings = AssociationSettings()
    attention: AttentionSettings = AttentionSettings()
    self_state: SelfStateSettings = SelfStateSettings()
    rules: RuleSettings = RuleSettings()
    acting: ActingSettings = ActingSettings()
