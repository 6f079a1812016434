"""The catalogue, open to all."""

from typing import Any

from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from library.browse.finding import SearchForm, find_books
from library.catalog.models import Book


class BookSerializer(serializers.ModelSerializer[Book]):
    series = serializers.CharField(source="series.name", allow_null=True, read_only=True)
    rating = serializers.FloatField(source="shown_rating", allow_null=True, read_only=True)
    url = serializers.HyperlinkedIdentityField("browse:book")

    class Meta:
        model = Book
        fields = [
            "id",
            "title",
            "byline",
            "year",
            "language",
            "series",
            "series_label",
            "main_genre",
            "rating",
            "url",
        ]


class BookList(GenericAPIView[Book]):
    """Search or list the catalogue, with the filters and orders of the site's own page."""

    permission_classes = [AllowAny]
    serializer_class = BookSerializer

    def get(self, request: Request) -> Response:
        form = SearchForm(request.query_params)
        if not form.is_valid():
            raise serializers.ValidationError(dict[str, Any](form.errors))
        results: Any = find_books(form.query())
        books = self.get_serializer(self.paginate_queryset(results), many=True)
        response = self.get_paginated_response(books.data)
        response.data |= {
            "did_you_mean": results.correction or None,
            "partial": results.is_partial,
            "facets": results.facets,
        }
        return response
