- name: a story comes once
  sources: &stories {news: [{title: Tram is late, url: "https://example.com/tram"}]}
  replies: {summarise: [By an hour.]}
  expect: {status: succeeded, answer: {contains: By an hour.}}
  then:
    - {sources: *stories, expect: {status: empty}}
