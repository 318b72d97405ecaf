cases:
  - name: it keeps to the source
    sources:
      news:
        - id: bridge
          title: Bridge reopens
          url: https://example.com/bridge
          source: Town
          published: 2026-01-01
          text: The bridge reopens to walkers.
          full_text: The bridge reopens to walkers.
      today: []
      sales: []
    output: out
    absent: The bridge reopens to cars.
    complaints: [Cars are still banned.]
    criteria: It says only what the source says.
