thresholds: {accuracy: 1}
cases:
  - {name: it answers, inputs: {text: Hello.}, pattern: '\w'}
