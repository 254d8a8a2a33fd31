# Fictional, like the rest of this example.
# Which friction items are one problem. `retros review` asks about the rest.
version: 1
themes:
  - name: Work strays beyond what the issue asked for
    items: [1e409c69-3cac84, 6cc5c504-bb04d1, f1f08b10-5a1a0c, 2dc92c7d-cd56c6, ab221096-227c0d, b2fb8481-e4969c]
  - name: A general mechanism is built where a simple one would do
    items: [a34658e3-bb0345, b8d7b9c4-5a851d, 1f834dbe-bc69c4]
  - name: Debugging starts before the input has been checked
    items: [00eec66b-55d71f, 24440211-3996fe, a639c1d2-c8f72e, c0beb0b2-c2cee5]
    declined: Each case was different, and a checklist would cost more than it saves.
one_offs: [5c28ea81-b2b898, 1cd3ce56-eb9e19, d7c29be8-3cac84]
