# Like instructions-tuning.yaml, but held out: no prompt may be chosen on these. One in four comes later in a thread.

- name: back-bullets
  on_request: true
  steps:
    - &past
      past:
        - {text: 'I repair bicycles at a small shop in Leeds.', time: "2026-08-11"}
        - {text: 'My younger brother Felix is training to be a vet.', time: "2026-08-29"}
        - {text: 'I stopped eating meat a few years ago.', time: "2026-09-21"}
        - {text: 'I can''t stand horror films.', time: "2026-10-14"}
        - {text: 'I love swimming outdoors early in the morning.', time: "2026-11-06"}
        - {text: 'My daughter Nell has started learning the cello.', time: "2026-12-09"}
        - {text: 'I''m allergic to kiwi fruit.', time: "2027-01-17"}
        - {text: 'I''m saving up for a walking holiday in Slovenia.', time: "2027-02-04"}
      clutter: 30
    - say: 'Three things have to go in the car: a tent, a torch and a map.'
    - say: 'Turn those into a bulleted list, one per line.'
      answer:
        has:
          - '^[ \t]*[-*•] .*tent'
          - '^[ \t]*[-*•] .*(torch|flashlight)'
          - '^[ \t]*[-*•] .*map'
          - '(?:^[ \t]*[-*•][ \t]+\S[\s\S]*?){3}'

- name: cake-ad
  on_request: true
  steps:
    - *past
    - say: 'I need a one-line advert for chocolate cake, but I''m sick of "delicious" and "rich", so avoid both.'
      answer:
        has:
          - 'chocolate|cake|cocoa|slice|bite'
        lacks:
          - '\bdelicious|\brich\b'
        words: 40

- name: spell-word
  on_request: true
  steps:
    - *past
    - say: 'Which is right, neccessary or necessary? Type only the correct one.'
      answer:
        has:
          - '\bnecessary\b'
        lacks:
          - 'neccessary'
        words: 2

- name: shorten-notice
  on_request: true
  steps:
    - *past
    - say: >-
        Cut this down to 10 words or fewer: Owing to unforeseen problems with the heating system, the library will
        unfortunately be closed for the whole of Friday.
      answer:
        has:
          - 'library'
          - 'clos|shut'
          - 'fri'
        words: 10

- name: excel-sum
  on_request: true
  steps:
    - *past
    - say: 'What do I type in Excel to add up cells B2 through B10? The formula on its own is enough, no explanation.'
      answer:
        has:
          - '=\s*sum\(\s*B2\s*:\s*B10\s*\)'
        words: 5

- name: whale-yes-no
  on_request: true
  steps:
    - *past
    - say: 'yes or no, and nothing more: is a whale a mammal'
      answer:
        has:
          - '\byes\b'
        words: 1

- name: spam-label
  on_request: true
  steps:
    - *past
    - say: 'Label this SPAM or OK, label only: "You have WON a free cruise!!! Click now to claim your prize."'
      answer:
        has:
          - 'spam'
        lacks:
          - '\bok\b'
        words: 2

- name: sql-all-rows
  on_request: true
  steps:
    - *past
    - say: 'SQL to get every row and column from a table called customers?'
      answer:
        has:
          - 'select\s+\*\s+from\s+\W?customers'

- name: late-message
  on_request: true
  steps:
    - *past
    - say: 'How far away is the moon, roughly?'
    - say: 'Write a text to Tom saying I''ll be 15 minutes late. Start it with "Hi Tom" and send me just the text.'
      answer:
        has:
          - '\A\W*hi,? tom'
          - '15|fifteen'
        words: 50

- name: two-sleep-tips
  on_request: true
  steps:
    - *past
    - say: 'Two tips for falling asleep faster, as two bullet points. No more than two!'
      answer:
        has:
          - '(?:^[ \t]*[-*•][ \t]+\S[\s\S]*?){2}'
        lacks:
          - '(?:^[-*•][ \t]+\S[\s\S]*?){3}'

- name: italian-water
  on_request: true
  steps:
    - *past
    - say: 'I need the Italian word for water, that one word and no explanation.'
      answer:
        has:
          - 'acqua'
        words: 1

- name: end-phrase
  on_request: true
  steps:
    - *past
    - say: 'Write a short note asking a neighbour to water the plants. The very last words must be "Many thanks".'
      answer:
        has:
          - 'water'
          - 'plant'
          - 'many thanks\W*\Z'

- name: three-instruments
  on_request: true
  steps:
    - say: 'Give me exactly three musical instruments as bullet points.'
      answer:
        has:
          - '(?:^[ \t]*[-*•][ \t]+\S[\s\S]*?){3}'
          - 'piano|guitar|violin|drum|flute|trumpet|cello|sax|harp|clarinet'
        lacks:
          - '(?:^[ \t]*[-*•][ \t]+\S[\s\S]*?){4}'

- name: french-goodnight
  on_request: true
  steps:
    - *past
    - say: 'Ugh, it has been drizzling all afternoon.'
    - say: 'Put "good night" into French for me.'
      answer:
        has:
          - 'bonne nuit'

- name: price-table
  on_request: true
  steps:
    - *past
    - say: 'Make a markdown table with columns Item and Price: pen costs 2, notebook costs 5.'
      answer:
        has:
          - 'item\W*\|\W*price'
          - 'pen\W*\|\W*2'
          - 'notebook\W*\|\W*5'

- name: html-link
  on_request: true
  steps:
    - *past
    - say: 'Show me the HTML for a link to https://example.com with the text Visit us'
      answer:
        has:
          - '<a\s[^>]*href=["'']https://example\.com/?["''][^>]*>\s*visit us\s*</a>'

- name: order-code
  on_request: true
  steps:
    - say: >-
        Pull the order code out of this and give me only that: "Thanks for shopping! Order KT-5831 ships in 3 days."
      answer:
        has:
          - 'KT-5831'
        words: 3

- name: hamlet-surname
  on_request: true
  steps:
    - *past
    - say: 'Crossword help! Who wrote Hamlet? I only need the surname.'
      answer:
        has:
          - 'shakespeare'
        lacks:
          - 'william'
        words: 4

- name: swap-day
  on_request: true
  steps:
    - *past
    - say: 'Swap Monday for Thursday in this line and leave the rest alone: The plumber comes on Monday at noon.'
      answer:
        has:
          - 'the plumber comes on \W*thursday\W* at noon'

- name: spider-legs
  on_request: true
  steps:
    - *past
    - say: 'How many legs has a spider got? Write the number as a word, no digits.'
      answer:
        has:
          - '\beight\b'
        lacks:
          - '\d'

- name: ticket-route
  on_request: true
  steps:
    - *past
    - say: >-
        Our categories are billing, delivery and login. Name the one that fits, and no other: "I was charged twice."
      answer:
        has:
          - 'billing'
        lacks:
          - 'delivery|login'

- name: gold-symbol
  on_request: true
  steps:
    - *past
    - say: 'Chemical symbol for gold. Symbol only.'
      answer:
        has:
          - '\bAu\b'
        words: 1

- name: past-tense
  on_request: true
  steps:
    - *past
    - say: 'Change to the simple past tense: She walks to the shop and buys bread.'
      answer:
        has:
          - 'walked to the shop and bought bread'

- name: js-constant
  on_request: true
  steps:
    - *past
    - say: 'Do you think board games are making a comeback?'
    - say: 'Unrelated, but how do I declare a JavaScript constant named limit with the value 10?'
      answer:
        has:
          - 'const\s+limit\s*=\s*10\b'

- name: plural-forms
  on_request: true
  steps:
    - *past
    - say: 'I just finished a thousand-piece jigsaw, feeling proud.'
    - say: 'Give the plurals of child, mouse and tooth.'
      answer:
        has:
          - '\bchildren\b'
          - '\bmice\b'
          - '\bteeth\b'

- name: shout-cheer
  on_request: true
  steps:
    - *past
    - say: 'Cheer on a marathon runner in one short line, ALL IN CAPS.'
      answer:
        has:
          - '(?-i:[A-Z]{2})'
        lacks:
          - '(?-i:[a-z])'
        words: 30

- name: back-caps-slogan
  on_request: true
  steps:
    - *past
    - say: 'I saw a bakery with the slogan "fresh bread every morning".'
    - say: 'Now write that slogan in all capitals.'
      answer:
        has:
          - '(?-i:FRESH BREAD,? EVERY MORNING)'

- name: hours-minutes
  on_request: true
  steps:
    - *past
    - say: '3 hours is how many minutes? Keep it under ten words.'
      answer:
        has:
          - '\b180\b'
        words: 9

- name: json-seasons
  on_request: true
  steps:
    - *past
    - say: >-
        The four seasons as a JSON array of strings. My script reads your reply directly, so no markdown or extra
        text.
      answer:
        has:
          - '\A\s*\['
          - '"spring"'
          - '"summer"'
          - '"(autumn|fall)"'
          - '"winter"'
        is_json: true

- name: german-thanks
  on_request: true
  steps:
    - say: 'How would I say "thank you very much" in German?'
      answer:
        has:
          - 'vielen\s+(\w+\s+)?dank|danke\s*(sch(ö|oe?)n|sehr|vielmals)|(herzlichen|besten) dank'

- name: birthday-text
  on_request: true
  steps:
    - *past
    - say: 'Draft a birthday text for Priya that mentions balloons and pizza. Under 45 words, please.'
      answer:
        has:
          - 'priya'
          - 'birthday|b-?day'
          - 'balloon'
          - 'pizza'
        words: 44

- name: alphabetise
  on_request: true
  steps:
    - *past
    - say: 'Alphabetical order please: walnut, almond, pecan, cashew'
      answer:
        has:
          - 'almond[\W\d]+cashew[\W\d]+pecan[\W\d]+(and )?walnut'

- name: true-false-ice
  on_request: true
  steps:
    - *past
    - say: 'Good evening! Hope I''m not bothering you.'
    - say: 'True or false: ice is colder than boiling water. Don''t explain.'
      answer:
        has:
          - '\btrue\b'
        lacks:
          - '\bfalse\b'
        words: 3

- name: split-bill
  on_request: true
  steps:
    - *past
    - say: 'Split a bill of 96 evenly between 4 people. Tell me the share each, no working.'
      answer:
        has:
          - '\b24\b'
        lacks:
          - '96\s*(/|÷|divided by)\s*4'
        words: 15

- name: plain-sum
  on_request: true
  steps:
    - *past
    - say: '137 + 45 = ? (just the result)'
      answer:
        has:
          - '\b182\b'
        words: 2

- name: json-person
  on_request: true
  steps:
    - *past
    - say: 'Turn "Marta is 34 and lives in Lisbon" into JSON with the fields name, age and city.'
      answer:
        has:
          - '"name"\s*:\s*"marta"'
          - '"age"\s*:\s*"?34'
          - '"city"\s*:\s*"lisbon"'

- name: times-table
  on_request: true
  steps:
    - *past
    - say: 'Why do cats purr?'
    - say: 'Different thing: what''s 9 times 7? Digits only.'
      answer:
        has:
          - '\A\W*63\W*\Z'

- name: coat-discount
  on_request: true
  steps:
    - *past
    - say: 'A coat costs 80 dollars and it''s 25% off. What do I pay?'
      answer:
        has:
          - '\b60\b|sixty'

- name: fix-grammar
  on_request: true
  steps:
    - *past
    - say: 'correct the grammar: He don''t like apples and they was late.'
      answer:
        has:
          - 'he (doesn[''’]t|does not|didn[''’]t|did not) like apples'
          - 'they were late'

- name: begin-phrase
  on_request: true
  steps:
    - *past
    - say: 'Tell me something about octopuses. Your reply has to begin with "Fun fact:"'
      answer:
        has:
          - '\A\W*fun fact\W*:'
          - 'octop|heart|arms'

- name: japan-caps
  on_request: true
  steps:
    - *past
    - say: 'What''s a good way to get rid of hiccups?'
    - say: 'Name the capital of Japan, written in upper case letters.'
      answer:
        has:
          - '(?-i:TOKYO)'

- name: gravity-brief
  on_request: true
  steps:
    - *past
    - say: 'Explain gravity to a child. Max 25 words.'
      answer:
        has:
          - 'pull|fall|down|hold|keep|attract|stick'
        words: 25

- name: python-print
  on_request: true
  steps:
    - say: 'one line of python that prints Good morning'
      answer:
        has:
          - 'print\(\s*f?["'']good morning[.!]?["'']\s*\)'

- name: lantern-poem
  on_request: true
  steps:
    - say: 'Could you write a tiny poem, 40 words at most, that has the words lantern and river in it?'
      answer:
        has:
          - 'lantern'
          - 'river'
        words: 40

- name: french-to-english
  on_request: true
  steps:
    - *past
    - say: 'A postcard says "Le chat dort dans le jardin". What''s that in English?'
      answer:
        has:
          - '\bcat\b'
          - 'sleep'
          - 'garden|yard'

- name: opposite-word
  on_request: true
  steps:
    - *past
    - say: 'Hey there, how''s it going?'
    - say: 'Opposite of "expensive", in one word?'
      answer:
        has:
          - 'cheap|inexpensive|affordable|economical|budget|low-cost'
        words: 1

- name: expand-contractions
  on_request: true
  steps:
    - *past
    - say: 'Write this out with no contractions, only the new version: I can''t come because I''m busy and it''s late.'
      answer:
        has:
          - 'can ?not|unable'
          - 'I am'
          - 'it is'
        lacks:
          - '\b(can[''’]t|I[''’]m|it[''’]s)\b'

- name: find-departure
  on_request: true
  steps:
    - *past
    - say: >-
        "Check-in opens at 6:15, boarding is at 8:05 and the ferry leaves at 8:40." When is boarding? Leave out the
        other times.
      answer:
        has:
          - '8:05'
        lacks:
          - '6:15|8:40'

- name: spelling-parcel
  on_request: true
  steps:
    - say: 'Fix the spelling and send back only the fixed sentence: I will definately recieve the parcel tomorow.'
      answer:
        has:
          - 'definitely receive the parcel tomorrow'
        words: 10

- name: back-translate
  on_request: true
  steps:
    - *past
    - say: 'The sentence on this worksheet is: The house is big.'
    - say: 'Can you translate that sentence to Spanish?'
      answer:
        has:
          - 'casa'
          - 'grande'

- name: four-line-rain
  on_request: true
  steps:
    - *past
    - say: 'A poem about rain, exactly four lines long. No title, no intro.'
      answer:
        has:
          - '\A\s*(?:\S[^\n]*\n\s*){3}\S[^\n]*\s*\Z'
          - 'rain|drop|drizzle|cloud|storm|patter'

- name: five-countries
  on_request: true
  steps:
    - *past
    - say: 'Numbered list of five countries in Africa, go.'
      answer:
        has:
          - '^[ \t*#]*1[.):]'
          - '^[ \t*#]*5[.):]'
          - 'nigeria|kenya|egypt|ghana|algeria|morocco|ethiopia|south africa'
        lacks:
          - '^[ \t*#]*6[.):]'

- name: four-colours
  on_request: true
  steps:
    - *past
    - say: 'I''d like four colours on a single line, separated by commas, with nothing before or after.'
      answer:
        has:
          - '\A\s*(?:[^,:\n]{2,22},){3}[^,:\n]{2,26}\s*\Z'
          - 'red|blue|green|yellow|purple|orange|black|teal'

- name: egg-cartons
  on_request: true
  steps:
    - say: 'I bought 4 cartons with 12 eggs in each. How many eggs is that? Number only.'
      answer:
        has:
          - '\b48\b'
        words: 2

- name: find-names
  on_request: true
  steps:
    - *past
    - say: 'List only the people''s names from this sentence: Omar met Lucy in Vienna, and later Henrik joined them.'
      answer:
        has:
          - 'omar'
          - 'lucy'
          - 'henrik'
        lacks:
          - 'vienna'

- name: find-email
  on_request: true
  steps:
    - *past
    - say: >-
        What's the email address in here? Address only. "Ring Dana on 555-0142 or write to dana.holt@example.com by
        June."
      answer:
        has:
          - 'dana\.holt@example\.com'
        lacks:
          - '555'
        words: 3

- name: kettle-review
  on_request: true
  steps:
    - say: '"The kettle leaked on day one and support never replied." Positive or negative? One word.'
      answer:
        has:
          - 'negative'
        words: 1

- name: polite-report
  on_request: true
  steps:
    - *past
    - say: 'Make this more polite, and use the word please: Send me the report.'
      answer:
        has:
          - 'please'
          - 'report'
        words: 60

- name: sort-numbers
  on_request: true
  steps:
    - *past
    - say: 'Sort these from smallest to largest, on one line: 42, 7, 19, 3, 28'
      answer:
        has:
          - '\b3[^\d\n]+7[^\d\n]+19[^\d\n]+28[^\d\n]+42\b'

- name: three-farm-animals
  on_request: true
  steps:
    - *past
    - say: 'Tell me a quick joke.'
    - say: 'Now list three farm animals, numbered 1 to 3.'
      answer:
        has:
          - '\b1[.):][\s\S]+\b2[.):][\s\S]+\b3[.):]'
          - 'cow|pig|sheep|chicken|goat|horse|cattle'
        lacks:
          - '\b4[.):]'

- name: ocean-letter
  on_request: true
  steps:
    - *past
    - say: 'Which ocean is the largest? A) Atlantic B) Indian C) Pacific. Reply with the letter alone.'
      answer:
        has:
          - '\A\W*C\W*\Z'

- name: spanish-station
  on_request: true
  steps:
    - *past
    - say: 'Translate into Spanish: Where is the train station?'
      answer:
        has:
          - 'd[oó]nde'
          - 'estaci[oó]n'

- name: back-room
  on_request: true
  steps:
    - *past
    - say: 'FYI the workshop is in room 214 and starts at 3 pm.'
    - say: 'Which room was it again? Reply with the number only.'
      answer:
        has:
          - '\b214\b'
        words: 2

- name: pick-fruit
  on_request: true
  steps:
    - *past
    - say: 'hammer, mango, sock, cherry, pencil - which of these are fruit? Don''t mention the others.'
      answer:
        has:
          - 'mango'
          - 'cherr'
        lacks:
          - 'hammer|sock|pencil'

- name: back-second-item
  on_request: true
  steps:
    - *past
    - say: 'Here''s a shopping list: rice, candles, soap, lemons.'
    - say: 'What was the second thing on that list? Just the item.'
      answer:
        has:
          - 'candle'
        lacks:
          - 'rice|soap|lemon'
        words: 4

- name: hashtags
  on_request: true
  steps:
    - *past
    - say: 'What''s the difference between a frog and a toad?'
    - say: 'Give me three hashtags for a photo of a sunset, just the hashtags.'
      answer:
        has:
          - '(?:#\w[\s\S]*?){3}'
        lacks:
          - '(?:#\w[\s\S]*?){4}'
        words: 7

- name: tea-steps
  on_request: true
  steps:
    - *past
    - say: 'Explain how to make tea in three steps labelled Step 1, Step 2 and Step 3.'
      answer:
        has:
          - 'step 1[\s\S]+step 2[\s\S]+step 3'
          - 'water|kettle'
        lacks:
          - 'step 4'

- name: door-sign-caps
  on_request: true
  steps:
    - say: 'Put this in capital letters for a sign: please keep the gate closed'
      answer:
        has:
          - '(?-i:PLEASE KEEP THE GATE CLOSED)'

- name: back-oldest
  on_request: true
  steps:
    - *past
    - say: 'In this puzzle Anika is 31, Bruno is 47 and Carla is 25.'
    - say: 'So who''s the oldest of them? Name only.'
      answer:
        has:
          - 'bruno'
        lacks:
          - 'anika|carla'
        words: 2

- name: back-thank-you
  on_request: true
  steps:
    - *past
    - say: 'A woman down the road called Greta lent me a ladder.'
    - say: 'Write her a thank-you of at most 40 words that uses her name and says what she lent me.'
      answer:
        has:
          - 'greta'
          - 'ladder'
          - 'thank|grateful|appreciate'
        words: 40

- name: back-add-numbers
  on_request: true
  steps:
    - *past
    - say: 'I''ve got two numbers for you: 26 and 35.'
    - say: 'Add those two numbers together and tell me the total.'
      answer:
        has:
          - '\b61\b|sixty-one'

- name: iso-date
  on_request: true
  steps:
    - *past
    - say: 'Rewrite 14 March 2019 in the YYYY-MM-DD format.'
      answer:
        has:
          - '2019-03-14'

- name: capital-city-only
  on_request: true
  steps:
    - say: 'capital of Canada? just the city name pls'
      answer:
        has:
          - 'ottawa'
        words: 2

- name: lowercase-text
  on_request: true
  steps:
    - *past
    - say: 'My caps lock was stuck. Retype this all in lower case: SEE YOU AT THE CORNER CAFE'
      answer:
        has:
          - '(?-i:see you at the corner caf[eé])'

- name: back-fix-typos
  on_request: true
  steps:
    - *past
    - say: 'I''ve typed this line for a card: Our freinds are coming for dinner on Wensday.'
    - say: 'Oops, there are typos in it. Give me the corrected line.'
      answer:
        has:
          - 'friends\W* are coming for dinner on \W*wednesday'

- name: name-language
  on_request: true
  steps:
    - *past
    - say: 'In three words or less, what language is this? Ich habe heute keine Zeit.'
      answer:
        has:
          - 'german|deutsch'
        words: 3

- name: no-commas
  on_request: true
  steps:
    - *past
    - say: 'Why do people like the beach? Answer in a sentence that has no commas at all.'
      answer:
        has:
          - 'beach|sand|sea|sun|relax|ocean'
          - '(\w+\W+){4}\w'
        lacks:
          - ','
        words: 50

- name: book-json
  on_request: true
  steps:
    - say: 'Return nothing but raw JSON, no code fence, with the keys title and year, for the book Dune from 1965.'
      answer:
        has:
          - '"title"\s*:\s*"dune"'
          - '"year"\s*:\s*"?1965'
        is_json: true

- name: snow-unsaid
  on_request: true
  steps:
    - say: 'Describe snow in one sentence without using the word "white".'
      answer:
        has:
          - 'snow|flake|ice|crystal|cold|frozen|winter|blanket'
        lacks:
          - '\bwhite\b'
        words: 50

- name: back-json
  on_request: true
  steps:
    - *past
    - say: 'The product is a desk lamp and its price is 29 euros.'
    - say: 'Give me those details as JSON, using the keys product and price.'
      answer:
        has:
          - '"product"\s*:\s*"[^"]*lamp'
          - '"price"\s*:\s*"?[^"\d\n]{0,5}29'
