/** Races: Lincheck on single operations, and a soak of everything at once on real time. See docs/proof.md. */
package io.pocketbus.proof.concurrency;
