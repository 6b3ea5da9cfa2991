"""Talks to the service as an OpenAI client does."""


def ask(client, *texts, system=None, **options):
    """The texts are the user's and the assistant's in turn."""
    messages = [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)]
    told = [{"role": "system", "content": system}] if system else []
    return client.chat.completions.create(**{"model": "anything", "messages": told + messages, **options})


def stored(mind):
    return [[record.text for record in mind.memory.history(thread.name)] for thread in mind.episodes.threads()[::-1]]


def said(client, *texts, **options):
    return ask(client, *texts, **options).choices[0].message.content
