"""The settings of every mechanism, a section each."""

from pydantic import Field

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
from wakeful.cognition.types.tasks import TaskSettings
from wakeful.cognition.types.thoughts import ThoughtSettings
from wakeful.memory.entity_graph.associations import AssociationSettings
from wakeful.memory.maintenance.admin import MaintenanceSettings
from wakeful.memory.recall.search import RecallSettings
from wakeful.tools.sensors.settings import SensorSettings


class HeartbeatSettings(Frozen):
    enabled: bool = Field(True, description="Do background work. Reminders fire even when this is off.")
    seconds: float = Field(5, gt=0, description="The interval of a chat's heartbeat, and of a daemon's polling.")
    episodes_per_hour: int = Field(12, ge=1, description="The most background episodes in any hour.")
    idle_minutes: float = Field(30, ge=0, description="How long the user must be away before thought or sleep.")
    sleep_hour: int = Field(3, ge=0, le=23, description="The local hour of the nightly sleep.")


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
    tasks: TaskSettings = TaskSettings()
    thoughts: ThoughtSettings = ThoughtSettings()
    sensors: SensorSettings = SensorSettings()
    acting: ActingSettings = ActingSettings()
    db: MaintenanceSettings = MaintenanceSettings()
