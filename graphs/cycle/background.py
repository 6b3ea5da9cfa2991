"""Tells the user what a background episode has said, or needs approved, and updates its goal or job."""

from datetime import timedelta

from wakeful.cognition.types.episodes import Trigger
from wakeful.cognition.types.goals import STALLS_TO_ASK, Goal
from wakeful.cognition.types.replies import Reply
from wakeful.cognition.types.timers import NoticeKind, Run
from wakeful.cognition.types.trust import Trust
from wakeful.graphs.cycle.state import State
from wakeful.graphs.dependencies import Dependencies
from wakeful.graphs.llm.messages import CUT_OFF
from wakeful.memory.home import Stores
from wakeful.memory.stores.jobs import JobRuns

_PROGRESS = ("note_progress", "set_task", "add_task")


def report(state: State, reply: Reply, trust: Trust, deps: Dependencies) -> None:
    """Post the reply as a notice, dismiss the events that it dealt with, and update its goal or job."""
    stores = deps.stores
    stores.events.dismiss(s for entry in state.trace().winners if entry.bid.kind == "event" for s in entry.bid.sources)
    if state.trigger.kind == "event":
        stores.events.dismiss_before(state.message.id)
    kind: NoticeKind = "question" if reply.outcome == "asked" else "message"
    announce_approvals(state.episode, state.trigger, stores)
    if state.trigger.job and (run := stores.jobs.of(state.trigger.job)):
        _end_run(run, state, reply, kind, trust, stores.jobs)
    elif reply.text and reply.outcome != "refused" and not stores.outbox.has_said(reply.text, timedelta(days=1)):
        stores.outbox.post(f"said:{state.episode}", kind, reply.text, trust=trust, sources=state.sources)
    if state.trigger.goal:
        _update_goal(stores.goals.get(state.trigger.goal), state, deps)


def is_unwanted(trigger: Trigger, stores: Stores) -> bool:
    """Whether the work's goal has been retired."""
    return bool(trigger.goal) and any((g.id, g.status) == (trigger.goal, "retired") for g in stores.goals.all())


def announce_approvals(episode: str, trigger: Trigger, stores: Stores) -> None:
    """Post a notice for each of the episode's approvals that has none yet."""
    run = stores.jobs.of(trigger.job) if trigger.job else None
    asker, thread = (f"Job {run.job}: ", run.thread) if run else ("", "main")
    for approval in stores.approvals.pending(episode):
        text = f"{asker}{approval.tool} waits for your approval, as {approval.id}: see `wakeful approvals`."
        stores.outbox.post(approval_notice_id(approval.id), "question", text, thread=thread)


def approval_notice_id(approval: str) -> str:
    """The id of the notice that asks for an approval."""
    return f"approval:{approval}"


def late_reply_notice_id(episode: str) -> str:
    """The id of the notice that a heartbeat posts when it finishes an interrupted turn."""
    return f"reply:{episode}"


def _end_run(run: Run, state: State, reply: Reply, kind: NoticeKind, trust: Trust, jobs: JobRuns) -> None:
    """End a job's run. The user asked for the job, so even a refusal or a repeat of the last reply is sent."""
    if reply.text:
        text = f"Job {run.job} did not finish. {reply.text}" if reply.outcome == "refused" else reply.text
        jobs.say(run, kind, text, trust)
    elif CUT_OFF in state.warnings:
        jobs.alert(run, state.message.text, "did not finish", CUT_OFF)
    jobs.end(run)


def _update_goal(goal: Goal, state: State, deps: Dependencies) -> None:
    """The heartbeat counted this episode as a stall in advance.

    Progress resets the count, and too many block the goal.
    """
    if goal.status != "active" or not goal.stalls:
        return
    stores = deps.stores
    noted = any(event.result.status == "ok" and event.call.name in _PROGRESS for event in state.results)
    if noted or stores.journal.effects([state.episode]):
        stores.goals.update(
            goal.id, stalls=0, due=stores.scope.now() + timedelta(hours=deps.settings.goals.revisit_hours)
        )
    elif goal.stalls >= STALLS_TO_ASK:
        stores.goals.update(goal.id, status="blocked")
        retry = f"`wakeful goals resume {goal.id}` has me try again."
        text = f"I am making no progress on goal {goal.id}: {goal.text}. How should I go on? {retry}"
        stores.outbox.post(f"stalled:{state.episode}", "question", text)
