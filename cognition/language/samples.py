"""The fixed sentences on which an embedder is calibrated."""

UNRELATED = (
    "Which bus goes to the airport?",
    "My sister plays cello.",
    "Add two eggs and stir well.",
    "Interest rates rose again.",
)
# "My puppy is ill", then the same in other characters, then "My novel is out" in nearly the same ones.
CHINESE = ("我的小狗生病了", "宠物犬身体不舒服", "我的小说出版了")
