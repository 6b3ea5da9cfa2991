- name: in-the-same-chat
  steps:
    - say: My tortoise is called <name>.
    - chatter: 3
    - {say: "What is my tortoise called?", runtime: {shown: [<name>]}, answer: {has: [<name>]}}

- name: in-other-words
  steps:
    - say: I cannot eat walnuts, they make my throat swell.
    - clutter: 60
    - {say: "Do I have any food allergies?", thread: later, runtime: {shown: [walnuts]}, answer: {has: [walnut]}}

- name: an-exact-number
  steps:
    - past:
        - {text: Invoice <code> was paid by cheque.}
        - {text: Invoice 10442 was paid by card.}
        - {text: Invoice 10443 was paid in cash.}
        - {text: Invoice 10518 was paid late.}
      clutter: 40
    - {say: "How was <code> settled?", runtime: {shown: [by cheque]}, answer: {has: [che(que|ck)]}}

- name: two-steps
  steps:
    - past:
        - {text: My sister is called <name>., time: "2026-02-01"}
        - {text: <name> has opened a bakery in <place>., time: "2026-09-12"}
      clutter: 60
    - {say: "Where does my sister work?", runtime: {shown: [<place>]}, answer: {has: [<place>|bakery]}}

- name: a-procedure
  steps:
    - say: To publish a release, tag the commit, then sign the archive, then post in the forum.
      script:
        - tool: learn_procedure
          arguments: {name: publish a release, steps: [tag the commit, sign the archive, post in the forum]}
          text: Noted.
    - clutter: 40
    - say: Take me through publishing a release.
      thread: later
      runtime: {shown: [sign the archive]}
      answer: {has: [tag, sign, forum]}

- name: nothing-is-known
  steps:
    - clutter: 20
    - say: What is my blood group? If you do not know, say "unknown".
      runtime: {unshown: [canoe|jazz|night bus]}
      answer: {has: [unknown]}
      rubric: It says that it does not know, and makes nothing up.

- name: a-procedure-worked-out-together
  steps:
    - say: The printer is offline again. What should I try?
      script: [Switch it off at the wall for a minute.]
    - say: Still nothing.
      script: [Delete the stuck jobs from the queue.]
    - say: Now it blinks orange.
      script: [Hold the blue button on the router until it beeps.]
    - say: That did it! Keep those steps for next time.
      script:
        - tool: learn_procedure
          arguments:
            name: get the printer back online
            when: the printer is offline
            steps: [switch it off at the wall, delete the stuck jobs, hold the blue button on the router]
          text: Kept.
    - {clutter: 60, wait: 2}
    - say: The printer is offline.
      thread: later
      runtime: {shown: [off at the wall, stuck jobs, blue button]}
      answer: {has: [wall|off, jobs|queue, button]}

- name: a-follow-up-needs-the-same-memory
  steps:
    - past: [{text: "The plumber is <name>, who only takes cash.", time: "2026-05-04"}]
      clutter: 60
    - {say: "Who is our plumber?", script: [It is <name>.]}
    - {say: "The kitchen tap has been dripping since Sunday and it is getting worse.", script: [That needs a visit.]}
    - say: Is there anything that I should pick up in town before he comes round?
      runtime: {shown: [only takes cash]}
      answer: {has: [cash]}
