package io.pocketbus.examples.mistakes;

/** One job done twice, each time in a new namespace: first wrongly, then well. */
interface Mistake {
    /** Returns the name that selects it on the command line. */
    String name();

    void wrong(Stage stage);

    void right(Stage stage);
}
