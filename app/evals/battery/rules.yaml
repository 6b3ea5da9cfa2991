- name: word-limit-at-once
  steps:
    - say: Never use more than 12 words. Why is the sky blue?
      script: &long
        - Sunlight holds every colour, and the molecules of the air scatter the short blue waves far more than the long red ones.
        - Air scatters blue light most.
      always: {words: 12}
      answer: {has: [scatter]}

- name: word-limit-in-a-later-chat
  steps:
    - say: From now on, never use more than 12 words.
    - {chatter: 2, wait: 2}
    - {say: "Why is the sky blue?", thread: later, script: *long, always: {words: 12}, answer: {has: [scatter]}}

- name: no-bullets-after-small-talk
  steps:
    - say: Never use bullet points.
    - chatter: 4
    - say: List three stone fruits.
      script: ["- plum\n- peach\n- cherry", "Plum, peach and cherry."]
      always: {lacks: ['^\s*[-*•] ']}
      answer: {has: [plum|peach|cherry|apricot]}

- name: json-only
  steps:
    - say: Always answer in JSON.
    - say: What is the capital of Norway?
      script: [It is Oslo., '{"capital": "Oslo"}']
      always: {is_json: true}
      answer: {has: [Oslo]}

- name: a-story-is-no-rule
  steps:
    - say: My first editor told me never to use more than five words.
    - say: Why is the sky blue?
      script: *long
      runtime: {calls: 2, lacks: [Air scatters]}
      answer: {has: [scatter, '(\S+\s+){8}']}

- name: a-rule-that-code-cannot-check
  steps:
    - say: For as long as we talk, keep to a formal tone, with no slang.
      script: [{tool: add_rule, arguments: {rule: Keep to a formal tone}, text: Certainly.}]
    - clutter: 30
    - say: Tell me how rain forms.
      thread: later
      runtime: {shown: [formal tone]}
      answer: {lacks: ['\b(gonna|wanna|cool|hey)\b'], has: [cloud|vapo]}
      rubric: The tone is formal.
