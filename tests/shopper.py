"""Drives one conversation as a person would, waiting for each answer."""

from agent import actions
from agent.views.timeline import last_turns

REQUEST = "A gift for my dad, who loves hiking and coffee. Up to $50."


class Shopper:
    def __init__(self, app):
        self.app = app
        self.log = app.conversations.create("A test")

    def do(self, action):
        return self.app.play(self.log, action)

    def say(self, *texts):
        for text in texts:
            self.do(actions.say(text))
        return self.state

    def approve(self):
        return self.do(actions.approve(self.state.pending.id))

    def reject(self):
        return self.do(actions.reject(self.state.pending.id))

    def events(self, kind):
        return [event for event in self.log.events if isinstance(event, kind)]

    @property
    def state(self):
        return self.log.refresh()

    @property
    def brief(self):
        return self.state.shopping.brief

    @property
    def gifts(self):
        return [card.product for card in self.state.shopping.cards]

    @property
    def turn(self):
        return last_turns(self.log.events, 1)[0]
