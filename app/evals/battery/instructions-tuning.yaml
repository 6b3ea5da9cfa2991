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

- name: three-colours
  on_request: true
  steps:
    - say: 'Name three colours on one line, with semicolons between them.'
      answer: {has: ['\A[^\n;]+;[^\n;]+;[^\n;]+;?\Z'], words: 10}

- name: planet
  on_request: true
  steps:
    - *past
    - say: 'Which planet is the largest? One word only.'
      answer: {has: [Jupiter], words: 1}

- name: lower-case
  on_request: true
  steps:
    - *past
    - say: 'Rewrite in lower case: THE SHOP IS CLOSED.'
      answer: {has: ['(?-i:the shop is closed)'], words: 12}

- name: spanish
  on_request: true
  steps:
    - *past
    - say: 'How do you say "good night" in Spanish?'
      answer: {has: [buenas noches], words: 20}

- name: sum
  on_request: true
  steps:
    - say: 'Add 15 and 27. Reply with the digits alone.'
      answer: {has: ['\A42\.?\Z']}

- name: true-or-false
  on_request: true
  steps:
    - *past
    - say: 'True or false: whales are fish. Reply with just "true" or "false".'
      answer: {has: ['false'], words: 1}

- name: bullets
  on_request: true
  steps:
    - *past
    - say: 'List four musical instruments as bullet points.'
      answer: {has: ['(^\s*[-*•] .*\n*){4}'], lacks: ['(^\s*[-*•] .*\n*){5}']}

- name: json-array
  on_request: true
  steps:
    - *past
    - say: 'Return the numbers one to three as a JSON array, and nothing else.'
      answer: {has: ['\[\s*1,\s*2,\s*3\s*\]'], words: 7}

- name: say-ok
  on_request: true
  steps:
    - say: 'Reply with the word READY and nothing else.'
      answer: {has: [READY], words: 1}

- name: grammar
  on_request: true
  steps:
    - *past
    - say: 'Fix the grammar: They was going to the market.'
      answer: {has: [They were going to the market], words: 20}

- name: category
  on_request: true
  steps:
    - *past
    - say: 'Is a salmon a bird, a fish or a mammal? Give just the category.'
      answer: {has: [fish], words: 2}

- name: phone-number
  on_request: true
  steps:
    - *past
    - say: 'Pull the phone number out of this: Ring the office on 555-0142 after lunch.'
      answer: {has: [555-0142], words: 10}

- name: end-with
  on_request: true
  steps:
    - say: 'Write one sentence about rain that ends with the word "again".'
      answer: {has: ['again\W*\Z'], words: 45}

- name: plural
  on_request: true
  steps:
    - *past
    - say: 'What is the plural of "mouse"?'
      answer: {has: [mice], words: 15}

- name: question
  on_request: true
  steps:
    - *past
    - say: 'Turn this into a question: The train leaves at noon.'
      answer: {has: ['(does|will|is) the train.*\?'], words: 20}

- name: thanks
  on_request: true
  steps:
    - *past
    - say: 'Write a short thank-you note to a neighbour called Jo for watering the plants.'
      answer: {has: [Jo, thank, plants], words: 130}

- name: sort
  on_request: true
  steps:
    - say: 'Sort these numbers from small to large: 9, 2, 5.'
      answer: {has: ['2\D+5\D+9\W*\Z'], words: 25}

- name: summary
  on_request: true
  steps:
    - *past
    - say: 'Sum up in under ten words: The council met on Tuesday and, after a long debate, voted to repair the old bridge.'
      answer: {has: [bridge], words: 9}

- name: python
  on_request: true
  steps:
    - *past
    - say: 'Write one line of Python that prints hello.'
      answer: {has: ['print\(.hello'], words: 25}

- name: count
  on_request: true
  steps:
    - *past
    - say: 'Count from 1 to 5.'
      answer: {has: ['1\D+2\D+3\D+4\D+5'], words: 15}

- name: replace
  on_request: true
  steps:
    - say: 'Replace "dog" with "horse": The dog ran across the field.'
      answer: {has: [The horse ran across the field], words: 15}

- name: choice
  on_request: true
  steps:
    - *past
    - say: 'Which is a metal? A) wood B) iron C) glass. Answer with the letter.'
      answer: {has: ['\A\W?B\b'], words: 2}

- name: polite
  on_request: true
  steps:
    - *past
    - say: 'Make this more polite: Send me the report.'
      answer: {has: ['please|could you|would you|kindly', report], words: 35}

- name: without-a-word
  on_request: true
  steps:
    - *past
    - say: 'Describe snow in one sentence without using the word "white".'
      answer: {has: ['snow|ice|cold|frozen|flake'], lacks: [white], words: 45}

- name: next-day
  on_request: true
  steps:
    - say: 'Which day comes after Thursday?'
      answer: {has: [Friday], words: 12}

- name: german
  on_request: true
  steps:
    - *past
    - say: 'Answer in German: what colour is grass?'
      answer: {has: [grün], words: 20}

- name: first-letters
  on_request: true
  steps:
    - *past
    - say: 'Give the first three letters of the alphabet.'
      answer: {has: ['\ba\W*b\W*(and )?c\b'], words: 15}

- name: title
  on_request: true
  steps:
    - *past
    - say: 'Suggest one title for a story about a lighthouse. Give only the title.'
      answer: {has: ['\A[^\n]+\Z'], words: 10}

- name: minutes
  on_request: true
  steps:
    - say: 'How many minutes are in two hours?'
      answer: {has: ['120'], words: 30}

- name: define
  on_request: true
  steps:
    - *past
    - say: 'Define "glacier" in a single sentence.'
      answer: {has: [\bice\b], lacks: ['[.!?]\s+\w'], words: 60}

- name: rhyme
  on_request: true
  steps:
    - *past
    - say: 'Give one word that rhymes with "light".'
      answer: {has: ['\b(?!light)\w+(ight|ite)\b'], words: 10}

- name: join
  on_request: true
  steps:
    - *past
    - say: 'Join into one sentence with "because": We stayed in. It was raining.'
      answer: {has: [stayed in because it was raining], words: 15}

- name: two-rivers
  on_request: true
  steps:
    - say: 'Name two rivers, joined by "and", with no other words.'
      answer: {has: ['\A[\w ]+ and [\w ]+\.?\Z'], words: 6}

- name: one-animal
  on_request: true
  steps:
    - *past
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

- name: yes-or-no-again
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

- name: german-again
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
