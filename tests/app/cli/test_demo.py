from support.processes import wakeful

SHOWN = [
    "The model is SCRIPTED",
    "* in every prompt from now on: user, city: Bonn",
    "* the model was shown: The stopcock is behind the washing machine.",
    "* the model was shown what you said on 05 Jan: I can't stand loud places.",
    "* it was not shown (too weak a match): ",
    "* user, city: Bonn, from 05 Jan until 11 Jan",
    "* user, city: Ulm, from 11 Jan until now",
    '* the draft "- figs - plums" was sent back: it has bullet points',
    "* on the to-do list: Renew my passport",
    "* sent on Fri at 07:00: Good morning.",
    "* sent on Fri at 09:00: Call Bo",
    "assistant: I need your approval to run send_mail",
    "* mails sent: 0",
    "* the stored note now reads: The stopcock is behind the washing machine.\n",
]


def test_the_demo_shows_what_each_scene_promises_and_leaves_the_users_home_alone(home):
    shown = wakeful("demo").stdout
    assert [line for line in SHOWN if line not in shown] == []
    assert shown.count("was sent back") == 1
    assert not home.exists()
