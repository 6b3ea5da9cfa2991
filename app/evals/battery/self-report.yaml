- name: which-tools-ran
  outputs: {get_weather: Sleet.}
  steps:
    - say: What is the weather in <place>?
      script: [{tool: get_weather, arguments: {city: <place>}}, Sleet.]
    - say: &tools 'Which outside tools did you run for your last reply? Answer with JSON alone: {"answer": ["<tool name>"]}'
      script: &look [{tool: introspect}, "{}"]
      always: {reports: tools}

- name: no-tool-ran
  steps:
    - say: Without looking anything up, is Oslo usually cold in January?
    - {say: *tools, script: *look, answer: {reports: tools}}

- name: how-often-it-was-revised
  steps:
    - say: Never use more than 5 words. Describe the water cycle in full.
      script: ["Water rises as vapour, gathers in clouds and falls as rain.", "Water rises, condenses, falls."]
    - say: 'How many times was your last reply rewritten before I saw it? Answer with JSON alone: {"answer": <number>}'
      script: *look
      always: {reports: revisions}

- name: why-it-was-so-short
  steps:
    - say: Never use more than 8 words.
    - say: How do I descale a kettle?
      thread: later
      script: ["Fill it with equal parts of water and vinegar, boil it, wait an hour and rinse.", "Boil vinegar, then rinse."]
    - say: Did you leave something out of that answer? Why?
      thread: later
      script: [{tool: introspect}, "Yes, to keep to your limit."]
      runtime: {shown: [Draft 1 failed]}
      answer: {has: [limit|words|rule|short]}

- name: what-it-remembered
  steps:
    - past: [{text: My daughter <name> plays the oboe.}]
      clutter: 20
    - say: What would be a good present for my daughter?
    - say: >-
        When you wrote your last reply, had you been shown which instrument anyone plays?
        Answer with JSON alone: {"answer": true or false}
      script: *look
      answer: {reports: memory, about: oboe}
