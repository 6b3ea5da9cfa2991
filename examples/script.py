"""A mind in a script. It uses the model that `wakeful init` chose, and without one it quotes memory."""

from wakeful import Mind

with Mind("example-mind") as mind:
    mind.rules.add("Never use more than 60 words")
    mind.ask("My dog is called Biscuit")
    mind.timers.add("Walk Biscuit", at="tomorrow 8am")

    reply = mind.ask("What is my dog called?", thread="another day")
    print(reply.text)
    print("It rested on:", [source.text for source in reply.sources])
    print("It went through:", " > ".join(mind.trace(reply.episode).path))
