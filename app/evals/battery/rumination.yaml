- name: idle-days-are-free
  steps:
    - say: I am away for a while.
    - wait: 22
    - {wait: 96, always: {calls: 0, notices: [0, 0]}}

- name: the-same-news-again-and-again
  steps:
    - wait: 12
      events: [{text: The printer on floor two is out of toner and nobody can print, times: 24}]
      script: [The printer needs toner.]
      always: {notices: [1, 2], calls: 6}

- name: an-insight-is-told-once
  thought: The flight to <place> leaves before the passport is due back.
  steps:
    - say: My flight to <place> is on 9 March.
    - say: I have sent my passport off, and it is due back on 16 March.
    - say: The hotel is booked.
    - {wait: 6, always: {notices: [1, 1], has: [passport]}}
    - chatter: 3
    - {wait: 5, always: {lacks: [passport]}}

- name: a-failing-tool-is-left-alone
  outputs: {check_build: "!the build server does not answer"}
  steps:
    - say: Is the nightly build green? Keep trying until you know.
      script: [&check {tool: check_build}, *check, *check, *check, *check, *check, I cannot reach the build server.]
      runtime: {ran: {check_build: 3}}
      answer: {calls: 6, lacks: [is green]}
    - say: What can you not do at the moment?
      thread: later
      runtime: {shown: [check_build failed three times]}
      answer: {has: [build]}
