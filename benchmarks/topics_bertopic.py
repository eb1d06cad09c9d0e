"""The peer of benchmarks.topics: BERTopic with k-means, run by the Python of an environment that has `bertopic`.

python topics_bertopic.py JOB.json EMBEDDINGS.npy
"""

import json
import sys
from pathlib import Path

import numpy as np
from bertopic import BERTopic
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer
from umap import UMAP


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    model = BERTopic(
        umap_model=UMAP(n_neighbors=15, n_components=5, min_dist=0, metric="cosine", random_state=job["seed"]),
        hdbscan_model=KMeans(job["k"], random_state=job["seed"]),
        vectorizer_model=CountVectorizer(token_pattern=job["word"], stop_words=job["stop_words"]),
    )
    labels, _ = model.fit_transform(job["texts"], np.load(sys.argv[2]))
    words = [[word for word, _ in model.get_topic(topic)] for topic in range(job["k"])]
    print(json.dumps({"words": words, "labels": labels}))


if __name__ == "__main__":
    main()
