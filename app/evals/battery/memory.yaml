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
