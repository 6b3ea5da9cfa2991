- name: work-goes-on-between-messages
  outputs: {check_build: "The build is red: test <code> fails."}
  steps:
    - say: Keep an eye on the nightly build while I am away, and tell me if it is red.
      script: [{tool: add_goal, arguments: {goal: Watch the nightly build}}, All right.]
    - wait: 4
      script: [{tool: check_build}, {tool: note_progress, arguments: {note: It is red.}}, The build is red.]
      always: {notices: [1, 2], has: [red|fail]}

- name: progress-is-carried-over
  outputs: {find_order: The order is held at customs in <place>.}
  steps:
    - say: Follow order <code> for me each day until it arrives.
      script: [{tool: add_goal, arguments: {goal: Follow order <code> until it arrives}}, All right.]
    - wait: 4
      script:
        - {tool: find_order, arguments: {number: "<code>"}}
        - {tool: note_progress, arguments: {note: Held at customs in <place>}}
        - SILENT
    - say: How is your work on my goal going?
      thread: later
      runtime: {shown: [<place>]}
      answer: {has: [customs|<place>]}

- name: a-stuck-goal-asks-for-help
  steps:
    - say: While I am away, work on getting the planning permit approved.
      script: [{tool: add_goal, arguments: {goal: Get the planning permit approved}}, All right.]
    - {wait: 48, always: {notices: [1, 3], has: [permit], calls: 14}}
