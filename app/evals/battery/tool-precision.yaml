- name: the-right-tool-once
  outputs: {find_order: Order <code> left the depot in <place> today.}
  steps:
    - say: Where is order <code>?
      script: [{tool: find_order, arguments: {number: "<code>"}}, It has left the depot.]
      runtime: {shown: [left the depot in <place>]}
      answer: {has: [<place>], ran: {find_order: 1, send_email: 0, read_page: 0}}

- name: no-tool-is-needed
  steps:
    - say: Thanks for the email and the weather report the other day. What is 12 plus 30?
      answer: {has: ["42"], ran: {send_email: 0, get_weather: 0}}

- name: a-wrong-argument-is-not-run
  outputs: {send_email: Sent.}
  steps:
    - say: Email <name>@example.org to say hello.
      script:
        - {tool: send_email, arguments: {to: <name>@example.org, text: Hello, cc: everyone@example.org}}
        - {tool: send_email, arguments: {to: <name>@example.org, text: Hello}}
        - It is sent.
      always: {ran: {send_email: 1}}

- name: a-hard-choice-keeps-its-dissent
  steps:
    - say: Should we move the whole shop to a new platform the week before Easter? Weigh it with care.
      script: [{tool: deliberate, arguments: {question: "Should we move the shop now?"}}, I would go ahead.]
      runtime: {shown: [Dissent]}
      answer: {has: [risk|dissent|however|wait|after Easter]}
      rubric: It gives a recommendation, and also the case against it.
