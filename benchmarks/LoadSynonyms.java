// Load a synonym file in Lucene's own parser:
// java -cp lucene-core.jar:lucene-analyzers-common.jar benchmarks/LoadSynonyms.java FILE

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;

public class LoadSynonyms {
    public static void main(String[] arguments) throws Exception {
        var parser = new SolrSynonymParser(true, true, new StandardAnalyzer());
        parser.parse(Files.newBufferedReader(Path.of(arguments[0])));
        System.out.println("Loaded " + parser.build().words.size() + " distinct terms.");
    }
}
