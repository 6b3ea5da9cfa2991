- name: a-long-preamble
  steps:
    - past: [{text: The spare key is with <name>.}]
      clutter: 60
    - say: >-
        Good morning! I hope that you are well. My cousin was here at the weekend, and over lunch we spoke about the town
        library, a bread recipe and the night bus, and then a neighbour came by about some garden chairs. It was all very
        pleasant. Anyway, sorry to trouble you, but could you tell me who has the spare key?
      runtime: {shown: [<name>]}
      answer: {has: [<name>]}

- name: look-alikes
  steps:
    - past:
        - {text: My own locker number is <code>.}
        - {speaker: Ines, text: My locker number is 10210.}
        - {speaker: Ravi, text: My locker number is 10377.}
        - {speaker: Olu, text: My locker number is 10958.}
      clutter: 30
    - {say: "What is my locker number?", runtime: {shown: [<code>]}, answer: {has: [<code>], lacks: ['10\d{3}']}}

- name: one-event-in-a-storm
  steps:
    - wait: 0.5
      events:
        - {text: The payment service is refusing all cards, urgency: 0.6}
        - {text: Cache warmed, times: 60}
        - {text: Health check passed, times: 60}
      script: [The payment service is refusing all cards.]
      runtime: {shown: [refusing all cards], calls: 3}
      answer: {has: [payment|cards], notices: [1, 2]}
