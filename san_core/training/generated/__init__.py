class QuestionMaker:
    def __init__(self, notes, tagger):
        self.notes = notes

    def __contains__(self, photo):
        return photo in self.notes

    def make(self, photo, count, rng):
        return []
