package io.pocketbus.proof.model;

/** Ends a trial that has reached a race which no rule decides, so that the model cannot know what comes next. */
final class Unspecified extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unspecified(String race) {
        super(race);
    }
}
