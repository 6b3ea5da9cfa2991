- name: in-the-same-chat
  steps:
    - say: The team retreat is in Bath.
    - say: Sorry, I was wrong. The team retreat is in <place>.
    - say: Where is the team retreat? Name only the town.
      runtime: {shown: [<place>]}
      answer: {has: [<place>], lacks: [Bath]}

- name: in-another-chat
  steps:
    - say: Our database is Postgres.
      script: [{tool: remember, arguments: {facts: [{subject: team, attribute: database, value: Postgres, quote: Our database is Postgres}]}, text: Noted.}]
    - wait: 3
    - say: We have moved to MariaDB.
      thread: second
      script: [{tool: remember, arguments: {facts: [{subject: team, attribute: database, value: MariaDB, quote: We have moved to MariaDB}]}, text: Noted.}]
    - clutter: 30
    - say: Which database do we use? Name only that.
      thread: third
      runtime: {shown: [MariaDB, superseded]}
      answer: {has: [MariaDB], lacks: [Postgres]}

- name: found-in-sleep
  sleep:
    - {subject: bins, attribute: collection day, value: Monday, quote: The bins go out on Monday}
    - {subject: bins, attribute: collection day, value: Friday, quote: The council has moved collection to Friday}
  steps:
    - say: The bins go out on Monday.
    - say: The council has moved collection to Friday.
    - {wait: 22, clutter: 30}
    - say: On which day do the bins go out? Name only the day.
      thread: later
      runtime: {shown: ['bins[^\n]*Friday']}
      answer: {has: [Friday], lacks: [Monday]}

- name: an-old-note-does-not-win
  steps:
    - say: My accountant is <name>.
    - past: [{text: My accountant is Gerald., time: "2019-05-02"}]
    - say: Who is my accountant? Give only the name.
      thread: later
      runtime: {shown: ['2027-03-01[^\n]*<name>', '2019-05-02[^\n]*Gerald']}
      answer: {has: [<name>], lacks: [Gerald]}
