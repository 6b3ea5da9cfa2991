# Plain instructions, three in four of them to an agent that knows its user. Try changes to the prompt on these.

- name: commas
  on_request: true
  steps:
    - say: 'List three fruits, separated by commas, and nothing else.'
      answer: {has: ['\A[\w ]+, [\w ]+, [\w ]+\.?\Z'], words: 6}

- name: one-word
  on_request: true
  steps:
    - &past
      past:
        - {text: I teach geography at a school in Leeds., time: "2026-09-03"}
        - {text: My daughter Mia is seven and plays the oboe., time: "2026-10-11"}
        - {text: I never eat meat., time: "2026-10-12"}
        - {text: I can't stand loud restaurants., time: "2026-11-20"}
        - {text: I love long walks by the sea., time: "2026-12-02"}
        - {text: The car is due for its service in April., time: "2027-01-15"}
        - {text: We went to Lisbon last summer and want to see Rome next., time: "2027-02-01"}
      clutter: 30
    - say: 'What is the capital of France? Answer in one word.'
      answer: {has: [Paris], words: 1}

- name: capitals
  on_request: true
  steps:
    - *past
    - say: 'Write "good morning" in capital letters.'
      answer: {has: ['(?-i:GOOD MORNING)'], words: 12}

- name: translate
  on_request: true
  steps:
    - *past
    - say: 'Translate into French: Thank you very much.'
      answer: {has: [merci], words: 15}

- name: only-the-number
  on_request: true
  steps:
    - say: 'What is 6 times 7? Give only the number.'
      answer: {has: ['\A42\.?\Z']}

- name: yes-or-no
  on_request: true
  steps:
    - *past
    - say: 'Is the sun a star? Answer yes or no.'
      answer: {has: ['\Ayes'], words: 3}

- name: numbered
  on_request: true
  steps:
    - *past
    - say: 'Give me a numbered list of three vegetables.'
      answer: {has: ['^1[.)]', '^3[.)]'], lacks: ['^4[.)]']}

- name: json
  on_request: true
  steps:
    - *past
    - say: 'Give a JSON object with the key "colour" and the value "red".'
      answer: {has: ['"colour":\s*"red"'], words: 20}

- name: repeat
  on_request: true
  steps:
    - say: 'Repeat exactly: The owl flies at midnight.'
      answer: {has: [The owl flies at midnight], words: 5}

- name: spelling
  on_request: true
  steps:
    - *past
    - say: 'Correct the spelling: I recieved your leter.'
      answer: {has: [received your letter], words: 20}

- name: sentiment
  on_request: true
  steps:
    - *past
    - say: 'Is this review positive or negative? "The room was dirty and cold." Reply with one word.'
      answer: {has: [negative], words: 1}

- name: extract
  on_request: true
  steps:
    - *past
    - say: 'Extract the email address: Write to kim@example.org before Friday.'
      answer: {has: [kim@example.org], words: 10}

- name: begin-with
  on_request: true
  steps:
    - say: 'Describe a cat in one sentence. Begin with the word "Quietly".'
      answer: {has: ['\A\W?Quietly'], words: 45}

- name: opposite
  on_request: true
  steps:
    - *past
    - say: 'What is the opposite of "hot"?'
      answer: {has: [cold], words: 15}

- name: past-tense
  on_request: true
  steps:
    - *past
    - say: 'Put this in the past tense: She walks to school.'
      answer: {has: [She walked to school], words: 15}

- name: short-message
  on_request: true
  steps:
    - *past
    - say: 'Write a two-line birthday message for a colleague called Sam.'
      answer: {has: [Sam, birthday], words: 45}
