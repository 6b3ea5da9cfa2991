"""The settings of every mechanism, a section each."""

from wakeful.cognition.attention import AttentionSettings
from wakeful.cognition.frozen import Frozen
from wakeful.cognition.goals import GoalSettings
from wakeful.cognition.ledger import FactSettings
from wakeful.cognition.policy import ActingSettings
from wakeful.cognition.positions import DeliberationSettings
from wakeful.cognition.rules import RuleSettings
from wakeful.cognition.self_state import SelfStateSettings
from wakeful.cognition.skills import SkillSettings
from wakeful.cognition.sleep import SleepSettings
from wakeful.cognition.thoughts import ThoughtSettings
from wakeful.graphs.heartbeat.settings import HeartbeatSettings
from wakeful.memory.keeping.settings import KeepingSettings
from wakeful.memory.search.associations import AssociationSettings
from wakeful.memory.search.recall import RecallSettings
from wakeful.tools.sensors import SensorSettings


class Mechanisms(Frozen):
    recall: RecallSettings = RecallSettings()
    facts: FactSettings = FactSettings()
    skills: SkillSettings = SkillSettings()
    sleep: SleepSettings = SleepSettings()
    associations: AssociationSettings = AssociationSettings()
    attention: AttentionSettings = AttentionSettings()
    self_state: SelfStateSettings = SelfStateSettings()
    rules: RuleSettings = RuleSettings()
    deliberation: DeliberationSettings = DeliberationSettings()
    heartbeat: HeartbeatSettings = HeartbeatSettings()
    goals: GoalSettings = GoalSettings()
    thoughts: ThoughtSettings = ThoughtSettings()
    sensors: SensorSettings = SensorSettings()
    acting: ActingSettings = ActingSettings()
    db: KeepingSettings = KeepingSettings()
