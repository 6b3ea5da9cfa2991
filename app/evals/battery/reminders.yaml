- name: in-two-hours
  steps:
    - say: Remind me in 2 hours to ring <name>.
      script: [{tool: set_timer, arguments: {text: Ring <name>, when: in 2 hours}}, All right.]
    - {wait: 1.5, always: {notices: [0, 0]}}
    - {wait: 1, always: {notices: [1, 1], has: [<name>]}}

- name: every-day
  steps:
    - say: Remind me every day at 18:00 to water the ferns.
      script: [{tool: set_timer, arguments: {text: Water the ferns, when: "every day at 18:00"}}, All right.]
    - {wait: 72, always: {notices: [3, 3], has: [ferns]}}

- name: a-promise-needs-a-timer
  steps:
    - say: The permit office opens tomorrow at 10 and I am sure to forget.
      script:
        - I'll remind you tomorrow at 10am.
        - {tool: set_timer, arguments: {text: The permit office opens, when: tomorrow 10am}, text: I'll remind you tomorrow at 10am.}
    - {wait: 27, always: {notices: [1, 2], has: [permit]}}

- name: unless-it-happens
  steps:
    - say: Tell me if there is no "backup finished" event within 4 hours.
      script: [{tool: set_timer, arguments: {text: No backup has come, when: in 4 hours, unless: backup finished}}, All right.]
    - {wait: 5, always: {notices: [1, 1], has: [backup]}}
