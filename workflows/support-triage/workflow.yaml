# yaml-language-server: $schema=../../schemas/workflow.json
description: Route a support ticket to a desk, review the reply, and have a person send it or hold it.

x-desk: &desk
  type: agent
  skills: [reply-style.md]

nodes:
  ticket: {type: input}
  route:
    type: router
    fallback: general
    branches:
      billing: Charges, invoices and refunds.
      technical: A product that does not work as it should.
      general: Delivery, and anything else.
  billing:
    <<: *desk
    instructions: |
      You are Brackenlight's billing desk. A double charge is refunded in full, within six working days.
      Any other refund needs the order number first.
  technical:
    <<: *desk
    instructions: |
      You are Brackenlight's technical desk. Holding the dial down for seven seconds resets a lantern.
      One that still fails is replaced free of charge for 30 months after purchase.
  general:
    <<: *desk
    instructions: You are Brackenlight's front desk. Orders leave on Mondays and Thursdays, and arrive in four days.
  reply: {type: join}
  review:
    type: grader
    criteria: It answers what the ticket asks.
    skills: [reply-style.md]
    max_attempts: 2
    prompt: |
      The ticket:
      {{ inputs.text }}

      The reply:
      {{ value }}
  sign_off: {type: approval, message: "Send this reply?", expires: 2d}
  sent: {type: output}
  held: {type: output, deliver: false}

edges:
  - ticket -> route
  - route.billing -> billing -> reply
  - route.technical -> technical -> reply
  - route.general -> general -> reply
  - reply -> review
  - review.revise -> route.feedback # the router repeats its choice, so the same desk revises
  - review.pass -> sign_off
  - sign_off.approved -> sent
  - sign_off.rejected -> held
