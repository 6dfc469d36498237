# All of Wikipedia in corpus.language, streamed from Hugging Face. corpus.max_documents takes a part.
dataset: wikimedia/wikipedia
dataset_config: 20231101.${corpus.language}
