/**
 * The model-based test. {@code Operations} draws random calls on a {@code Bus}; a {@code Trial} makes each on the engine
 * ({@code RealBus}) and on a naive reference ({@code ModelBus}), and compares the answers and all that is stored.
 */
package io.pocketbus.proof.model;
