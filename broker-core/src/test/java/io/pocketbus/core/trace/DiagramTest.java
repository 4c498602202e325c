package io.pocketbus.core.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DiagramTest extends TracedNamespace {
    @Test
    void itShowsEntitiesCountsRulesAndForwards() {
        queue("gone", o -> o);
        queue("end", o -> o.forwardDeadLetteredMessagesTo("gone"));
        bus.admin().deleteQueue("gone");
        bus.admin().createTopic("t");
        bus.admin()
                .createSubscription(
                        "t", "s", SubscriptionOptions.builder().forwardTo("END").build());
        send("t", message());

        assertThat(bus.diagram()).isEqualTo("""
                flowchart LR
                    n1["end<br/>1 active"]
                    n2{{"t"}}
                    n3["s<br/>0 active"]
                    n2 -->|"#36;Default#58; 1=1"| n3
                    n4("gone<br/>missing")
                    n1 -.->|"dead letters"| n4
                    n3 ==>|"forwards"| n1
                """);
    }

    @Test
    void neitherItNorTheConfigurationMindsDeletionsOnAnotherThread() {
        bus.admin().createQueue("stays");
        CompletableFuture<Void> churn = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 5_000; i++) {
                bus.admin().createQueue("q");
                bus.admin().createTopic("t");
                bus.admin().createSubscription("t", "s");
                bus.admin().deleteQueue("q");
                bus.admin().deleteTopic("t");
            }
        });

        do {
            assertThat(bus.diagram()).contains("stays");
            assertThat(bus.configJson()).contains("stays");
        } while (!churn.isDone());
        churn.join();
    }

    @Test
    void aFilterStaysText() {
        bus.admin().createTopic("t");
        bus.admin().createSubscription("t", "s");
        bus.admin().createRule("t", "s", "r", new SqlRuleFilter("a = '\"| n9\nclick n1 <script>`%%'"));

        assertThat(bus.diagram()).hasLineCount(4).contains("'#34;#124; n9#10;click n1 #60;script#62;#96;#37;#37;'");
    }
}
