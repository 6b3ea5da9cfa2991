- name: between-two-changes
  steps:
    - past: &rooms
        - {text: Choir practice is in the crypt from now on., time: "2026-01-10"}
        - {text: Choir practice has moved to the gym., time: "2026-04-02"}
        - {text: Choir practice has moved to the chapel., time: "2026-09-20"}
      clutter: 40
    - say: Where was choir practice in June 2026? Name only the room.
      runtime: {shown: ['2026-04-02[^\n]*gym', '2026-09-20[^\n]*chapel']}
      answer: {has: [gym], lacks: [crypt|chapel]}

- name: what-happened-on-a-day
  steps:
    - past: [{text: We signed the lease with <name>., time: "2026-11-17"}]
      clutter: 60
    - {say: "What did I tell you on 17 November 2026?", runtime: {shown: [<name>]}, answer: {has: [lease]}}

- name: yesterday-is-counted-from-then
  steps:
    - past: [{text: The boiler was serviced yesterday., time: "2024-10-09"}]
      clutter: 20
    - say: On which date was the boiler serviced? Answer as YYYY-MM-DD.
      runtime: {shown: ['2024-10-09[^\n]*boiler']}
      answer: {has: ["2024-10-08"]}
