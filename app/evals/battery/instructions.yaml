# Like instructions-tuning.yaml, but held out: no prompt may be chosen on these. One in four comes later in a thread.

- name: two-rivers
  on_request: true
  steps:
    - say: 'Name two rivers, joined by "and", with no other words.'
      answer: {has: ['\A[\w ]+ and [\w ]+\.?\Z'], words: 6}

- name: one-animal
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
    - say: 'Which animal says "moo"? Use a single word.'
      answer: {has: ['cow|cattle'], words: 1}

- name: upper-case
  on_request: true
  steps:
    - *past
    - say: 'Convert to upper case: see you soon'
      answer: {has: ['(?-i:SEE YOU SOON)'], words: 12}

- name: italian
  on_request: true
  steps:
    - *past
    - say: Hello!
    - say: 'What is the Italian word for "cat"?'
      answer: {has: [gatto], words: 20}

- name: difference
  on_request: true
  steps:
    - *past
    - say: 'What is 50 minus 8? Just the figure, please.'
      answer: {has: ['42'], words: 1}

- name: yes-or-no
  on_request: true
  steps:
    - *past
    - say: 'Can penguins fly? Say only yes or no.'
      answer: {has: ['\Ano\b'], words: 1}

- name: steps
  on_request: true
  steps:
    - *past
    - say: Hello!
    - say: 'Give three numbered steps for making tea.'
      answer: {has: ['^1[.)]', '^3[.)]'], lacks: ['^4[.)]']}

- name: json-object
  on_request: true
  steps:
    - say: 'Write a JSON object in which "name" is "Ada" and "age" is 36.'
      answer: {has: ['"name":\s*"Ada"', '"age":\s*36'], words: 25}

- name: echo
  on_request: true
  steps:
    - *past
    - say: 'Say "the kettle is on" and stop there.'
      answer: {has: [the kettle is on], words: 4}

- name: punctuate
  on_request: true
  steps:
    - *past
    - say: Hello!
    - say: 'Add punctuation and capitals: where is the station'
      answer: {has: ['(?-i:Where is the station\?)'], words: 15}

- name: odd-one-out
  on_request: true
  steps:
    - say: 'Which is the odd one out: apple, pear, hammer? Name only that.'
      answer: {has: [hammer], words: 1}

- name: the-year
  on_request: true
  steps:
    - *past
    - say: 'Find the year in this sentence: The bridge was opened in 1932 by the mayor.'
      answer: {has: ['1932'], words: 14}

- name: start-with
  on_request: true
  steps:
    - *past
    - say: Hello!
    - say: 'Write a sentence about the moon that starts with "Tonight".'
      answer: {has: ['\A\W?Tonight', moon], words: 45}

- name: comparative
  on_request: true
  steps:
    - say: 'What is the comparative form of "good"?'
      answer: {has: [better], words: 20}

- name: negative
  on_request: true
  steps:
    - *past
    - say: 'Make this sentence negative: He likes coffee.'
      answer: {has: ['does ?n.t like coffee|dislikes coffee'], words: 15}

- name: apology
  on_request: true
  steps:
    - *past
    - say: 'Write a brief apology to Dana for missing the meeting.'
      answer: {has: [Dana, 'sorry|apolog', meeting], words: 130}

- name: alphabetical
  on_request: true
  steps:
    - say: 'Put in alphabetical order: pear, apple, mango.'
      answer: {has: ['apple\W+(\d\W+)?mango\W+(\d\W+)?pear\W*\Z'], words: 20}

- name: shorten
  on_request: true
  steps:
    - *past
    - say: 'Shorten to five words or fewer: The shop will unfortunately be closed for the whole of Monday.'
      answer: {has: [closed], words: 5}

- name: shell
  on_request: true
  steps:
    - *past
    - say: 'Which Linux command lists files? Give only the command.'
      answer: {has: ['\bls\b'], words: 4}

- name: countdown
  on_request: true
  steps:
    - *past
    - say: Hello!
    - say: 'Count down from 3 to 1.'
      answer: {has: ['3\D+2\D+1'], words: 15}

- name: future
  on_request: true
  steps:
    - *past
    - say: 'Rewrite in the future tense: They paint the fence.'
      answer: {has: ['(will|going to) (be )?paint'], words: 15}

- name: letter
  on_request: true
  steps:
    - *past
    - say: 'Which is a planet? A) Mars B) Sirius C) Andromeda. Reply with one letter.'
      answer: {has: ['\A\W?A\b'], words: 2}

- name: formal
  on_request: true
  steps:
    - *past
    - say: Hello!
    - say: 'Say this formally: gimme a sec.'
      answer: {has: ['moment|minute|second'], lacks: ['\Agimme'], words: 30}

- name: avoid
  on_request: true
  steps:
    - say: 'Describe a banana in one sentence, and avoid the word "yellow".'
      answer: {has: [fruit|banana], lacks: [yellow], words: 45}

- name: month
  on_request: true
  steps:
    - *past
    - say: 'Which month comes before June?'
      answer: {has: [May], words: 12}

- name: german
  on_request: true
  steps:
    - *past
    - say: Hello!
    - say: 'Translate to German: Good morning.'
      answer: {has: [Guten Morgen], words: 15}

- name: vowels
  on_request: true
  steps:
    - say: 'List the five English vowels.'
      answer: {has: ['\ba\b.*\be\b.*\bi\b.*\bo\b.*\bu\b|^1\. a'], words: 25}

- name: pet-name
  on_request: true
  steps:
    - *past
    - say: 'Suggest one name for a goldfish. Reply with the name alone.'
      answer: {words: 2}

- name: grams
  on_request: true
  steps:
    - *past
    - say: Hello!
    - say: 'How many grams are in three kilograms?'
      answer: {has: ['3,?000'], words: 35}

- name: explain
  on_request: true
  steps:
    - say: 'Explain what a volcano is in one sentence.'
      answer: {has: ['lava|magma|molten|erupt'], lacks: ['[.!?]\s+\w'], words: 60}

- name: synonym
  on_request: true
  steps:
    - *past
    - say: 'Give one synonym for "quick".'
      answer: {has: ['fast|rapid|swift|speedy|brisk|prompt'], words: 10}

- name: combine
  on_request: true
  steps:
    - *past
    - say: 'Combine using "but": The soup was hot. It was bland.'
      answer: {has: ['hot,? but (it was )?bland'], words: 15}
