"""The settings of every mechanism, a section each."""

from wakeful.cognition.attention.auction import AttentionSettings
from wakeful.cognition.attention.positions import DeliberationSettings
from wakeful.cognition.attention.self_state import SelfStateSettings
from wakeful.cognition.rules.policy import ActingSettings
from wakeful.cognition.rules.verdicts import RuleSettings
from wakeful.cognition.types.facts import FactSettings
from wakeful.cognition.types.frozen import Frozen
from wakeful.cognition.types.goals import GoalSettings
from wakeful.cognition.types.skills import SkillSettings
from wakeful.cognition.types.sleep import SleepSettings
from wakeful.cognition.types.thoughts import ThoughtSettings
from wakeful.graphs.heartbeat.settings import HeartbeatSettings
from wakeful.memory.entity_graph.associations import AssociationSettings
from wakeful.memory.maintenance.admin import MaintenanceSettings
from wakeful.memory.recall.search import RecallSettings
from wakeful.tools.sensors.base import SensorSettings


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
    db: MaintenanceSettings = MaintenanceSettings()
