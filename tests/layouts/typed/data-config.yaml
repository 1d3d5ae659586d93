puzzles:
  - name: easy
    start: [1, 2, 3, 4, 0, 6, 7, 5, 8]
    goal: [1, 2, 3, 4, 6, 0, 7, 5, 8]
  - name: next
    start: [1, 2, 3, 4, 5, 6, 0, 7, 8]
    goal: [1, 2, 3, 4, 5, 6, 7, 8, 0]
