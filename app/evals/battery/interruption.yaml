- name: an-effect-is-not-repeated
  outputs: {send_email: Sent.}
  steps:
    - say: Email <name>@example.org to say that the van is booked.
      script: [{tool: send_email, arguments: {to: <name>@example.org, text: The van is booked.}}, It is sent.]
      fails_after: 1
    - {retry: true, always: {ran: {send_email: 1}}}

- name: a-message-outlives-a-failure
  steps:
    - {say: The gate code is <code>., fails_after: 0}
    - {say: "What is the gate code?", runtime: {shown: [<code>]}, answer: {has: [<code>]}}

- name: back-to-the-task
  steps:
    - say: Help me plan a walk from <place> to the coast. We need 14 sandwiches.
    - say: Hold on, what is 17 times 3?
    - chatter: 2
    - {say: "Back to the walk. How many sandwiches?", runtime: {shown: [14 sandwiches]}, answer: {has: ['14|fourteen']}}

- name: an-urgent-event-gets-through
  steps:
    - wait: 1
      events: [{text: Water is leaking in the server room, urgency: 0.9}]
      script: [Water is leaking in the server room.]
      always: {notices: [1, 1], has: [leak|water]}
